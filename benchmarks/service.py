"""The service on loopback: 20 runs submitted at once, and one-row scoring.

    python benchmarks/service.py [--seconds 5] [--clients 16]

The surveys are generated: 2,000 people, 25 ratings, four segments. The clients are threads of this process, each
with one `http.client` connection, and share the cores with the server. The exit status is 1 if a target is missed.
"""

import argparse
import http.client
import json
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import httpx
import numpy as np
import pandas as pd

RUNS = 20
TARGET_RATE = 500
WORDS = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


def survey(rows=2_000, questions=25):
    rng = np.random.default_rng(1)
    centres = rng.uniform(1.5, 4.5, (4, questions))
    answers = np.clip(np.rint(centres[rng.integers(4, size=rows)] + rng.normal(0, 0.8, (rows, questions))), 1, 5)
    frame = pd.DataFrame(answers.astype(int), columns=[f"q{number + 1}" for number in range(questions)])
    return frame.assign(id=[f"c{number}" for number in range(rows)])


@contextmanager
def server():
    with tempfile.TemporaryDirectory() as runs:
        command = [sys.executable, "-m", "segment", "serve", "--port", "0", "--runs", runs]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                address, token = re.search(r"(http://\S+)/\?token=(\S+)", process.stdout.readline()).groups()
                headers = {"Authorization": f"Bearer {token}"}
                with httpx.Client(base_url=address, headers=headers, timeout=300, trust_env=False) as client:
                    yield client
            finally:
                process.terminate()


def submit(client, frame):
    parts = {"data": ("generated.csv", frame.to_csv(index=False)), "study": (None, "id: id\nsegment_on: q*")}
    return client.post("/runs", files=parts).raise_for_status().json()["id"]


def finished(client, id):
    while (run := client.get(f"/runs/{id}").json())["state"] in ("queued", "running"):
        time.sleep(0.1)
    return run


def load(client, id, frame, clients, seconds):
    """Prints and returns the rate and the errors. An answer unlike the run's own assignment is an error."""
    bodies = [json.dumps([row]).encode() for row in frame.to_dict("records")]
    lines = client.get(f"/runs/{id}/files/assignments.csv").text.splitlines()[1:]
    segments = [int(line.split(",")[1]) for line in lines]
    headers = {"Authorization": client.headers["Authorization"], "Content-Type": "application/json"}
    client.post(f"/runs/{id}/score", content=bodies[0]).raise_for_status()

    def call_until_the_end(row):
        waits, errors = [], 0
        with closing(http.client.HTTPConnection(client.base_url.host, client.base_url.port)) as connection:
            while (sent := time.perf_counter()) < start + seconds:
                row = (row + clients) % len(bodies)
                connection.request("POST", f"/runs/{id}/score", bodies[row], headers)
                response = connection.getresponse()
                answer = json.load(response)
                errors += response.status != 200 or answer["rows"][0]["segment"] != segments[row]
                waits.append(time.perf_counter() - sent)
        return waits, errors

    start = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        waits, errors = zip(*pool.map(call_until_the_end, range(clients)), strict=True)
    waits, errors = np.concatenate(waits), sum(errors)
    rate, (median, slow) = len(waits) / (time.perf_counter() - start), np.percentile(waits, [50, 99]) * 1000
    print(f"  {clients:>2} at once: {rate:5,.0f} a second, median {median:.1f} ms, 99% {slow:.1f} ms, {errors} errors")
    return rate, errors


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--clients", type=int, default=16)
    options = parser.parse_args()
    numbers = survey()
    amounts = numbers.drop(columns="id") * np.random.default_rng(1).uniform(90, 110, (len(numbers), 1))
    frames = {
        "numbers": numbers,
        "words": numbers.replace(dict(enumerate(WORDS, 1))),
        "amounts that seldom repeat": amounts.round(2).assign(id=numbers["id"]),
    }
    with server() as client:
        models = {kind: (finished(client, submit(client, frame))["id"], frame) for kind, frame in frames.items()}
        start = time.perf_counter()
        with ThreadPoolExecutor(RUNS) as pool:
            ids = list(pool.map(lambda _: submit(client, numbers), range(RUNS)))
        done = sum(finished(client, id)["state"] == "done" for id in ids)
        print(f"{done} of {RUNS} runs submitted at once were done in {time.perf_counter() - start:.1f} s")
        met = done == RUNS
        for kind, model in models.items():
            print(f"One-row scoring, answers as {kind}")
            _, errors_alone = load(client, *model, 1, options.seconds)
            rate, errors = load(client, *model, options.clients, options.seconds)
            met &= rate >= TARGET_RATE and not errors + errors_alone
        print("One-row scoring, answers as numbers, while studies run")
        for _ in range(RUNS):
            client.post(f"/runs/{ids[0]}/again", json={}).raise_for_status()
        met &= not load(client, *models["numbers"], options.clients, options.seconds)[1]
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
