"""Crashes, cancellations and restarts."""

import os
import signal
import sys

import pytest

from tests.service.servers import ENDLESS, Server, eventually, is_alive, survey

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="finds the server's processes in /proc")


def test_scoring_answers_during_a_study_and_a_crashed_study_fails_alone(server, done):
    row = survey(1).to_dict("records")
    doomed = server.busy()
    (job,) = server.jobs()
    other = server.accepted()
    assert server.post(f"/runs/{done}/score", json=row).status_code == 200
    assert server.run(doomed)["state"] == "running"
    os.kill(job, signal.SIGKILL)
    run = server.finished(doomed)
    assert run["state"] == "failed" and "crashed" in run["error"] and not run["files"]
    assert server.finished(other)["state"] == "done"
    assert server.post(f"/runs/{done}/score", json=row).status_code == 200


def test_cancelling_ends_the_process_and_removes_the_upload(server):
    running = [server.busy(), server.busy()]
    queued, jobs = server.accepted(), server.jobs()
    assert server.run(queued)["state"] == "queued" and len(jobs) == 2
    for id in (queued, *running):
        assert server.delete(f"/runs/{id}").status_code == 204
        assert not list(server.runs.rglob(id))
    assert not any(map(is_alive, jobs))
    assert server.finished(server.accepted())["state"] == "done"


def test_after_a_kill_finished_runs_are_whole_and_accepted_ones_complete_or_fail(tmp_path):
    def files(server, id):
        return {name: server.get(f"/runs/{id}/files/{name}").content for name in server.run(id)["files"]}

    with Server(tmp_path) as first:
        done = first.finished(first.accepted())["id"]
        before = files(first, done)
        endless = [first.busy(), first.busy()]
        queued, jobs = first.accepted(), first.jobs()
        first.process.kill()
        eventually(lambda: not any(map(is_alive, jobs)), 10)
    with Server(tmp_path) as second:
        eventually(lambda: all(second.run(id)["step"] == "stability" for id in endless))
        assert second.run(queued)["state"] == "queued"
        second.process.kill()
    with Server(tmp_path) as third:
        assert all("was stopped" in third.finished(id)["error"] for id in endless)
        assert third.finished(queued)["summary"] == third.run(done)["summary"]
        assert "report.html" in before and files(third, done) == before
        assert third.post(f"/runs/{done}/score", json=survey(1).to_dict("records")).status_code == 200
    assert {path.name for path in tmp_path.iterdir()} == {".segment-service", done, queued}


def test_a_study_is_stopped_at_the_time_limit(tmp_path):
    with Server(tmp_path, study_seconds=0.5) as server:
        assert "limit of 0.5 seconds" in server.finished(server.accepted(ENDLESS))["error"]
        eventually(lambda: not server.jobs(), 10)
