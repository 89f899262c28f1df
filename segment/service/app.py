"""Which call answers at which address, and how a fault becomes a status."""

from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp

from segment.errors import SegmentError
from segment.service import shapes
from segment.service.calls import Calls
from segment.service.guard import Access, Guard, refused
from segment.service.isolation import Stopped
from segment.service.limits import Limits, Refusal
from segment.service.page import page_response
from segment.service.queueing import Queue
from segment.service.store import Store


def build_app(store: Store, queue: Queue, access: Access, limits: Limits) -> ASGIApp:
    app = FastAPI(
        title="segment",
        version="1",
        description="Run segmentation studies, and assign new rows to their segments.",
        docs_url=None,  # these two fetch their scripts from outside
        redoc_url=None,
        responses={"4XX": {"model": shapes.Fault, "description": "A refusal, with its cause and the fix."}},
        generate_unique_id_function=lambda route: route.name,
    )
    calls, with_study = Calls(store, queue, access, limits), shapes.request_body(shapes.STUDY_PARTS)
    with_rows = shapes.request_body(shapes.SCORE_PARTS, or_rows=True)
    app.post("/runs/{id}/score", response_model=shapes.Scores, openapi_extra=with_rows)(calls.score)
    app.post("/runs", status_code=202, openapi_extra=with_study)(calls.submit_run)
    app.get("/runs")(calls.list_runs)
    app.get("/runs/{id}")(calls.get_run)
    app.delete("/runs/{id}", status_code=204)(calls.delete_run)
    app.get("/runs/{id}/files/{name:path}", response_class=Response)(calls.get_file)
    app.post("/runs/{id}/again", status_code=202)(calls.run_again)
    app.post("/roles", openapi_extra=with_study)(calls.guess_roles)
    app.get("/", include_in_schema=False)(lambda: page_response(access.link("/"), limits))
    for fault in (Refusal, SegmentError, RequestValidationError, Stopped, ClientDisconnect, OSError):
        app.add_exception_handler(fault, _answer_fault)
    description: dict[str, Any] = app.openapi()
    description["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    description["security"] = [{"token": []}]
    return Guard(app, access, limits)


async def _answer_fault(request: Request, error: Exception) -> Response:
    match error:
        case Refusal():
            return refused(error)
        case SegmentError():
            return refused(Refusal(422, str(error)))
        case RequestValidationError():
            fault = error.errors()[0]
            return refused(Refusal(422, f"The request, at `{'.'.join(map(str, fault['loc']))}`: {fault['msg']}."))
        case OSError():
            return refused(Refusal(507, f"The server cannot use its folder of runs: {error.strerror}."))
    return refused(Refusal(503, "The call was interrupted. Try again."))
