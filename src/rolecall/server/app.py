"""The routes."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from concurrent.futures import Future
from contextlib import asynccontextmanager
from functools import partial
from html import escape
from pathlib import Path
from threading import Semaphore
from typing import Annotated, Any, Literal

from fastapi import FastAPI, HTTPException, Query, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, ConfigDict
from starlette.requests import ClientDisconnect

import rolecall
from rolecall.document import Document, Sentence
from rolecall.errors import RolecallError
from rolecall.formats import html, jsonl
from rolecall.formats.files import Record
from rolecall.labeler.labeler import Labeler
from rolecall.server.batcher import Batcher, Job

MAX_BODY_BYTES = 1_000_000
MAX_WAITING = 256
_ERRORS = {
    400: "The body is not JSON.",
    404: "The server was not started with that model.",
    413: "The body is over the limit.",
    422: "A record cannot be labelled.",
    503: "The queue is full; try again.",
}


class InputRecord(BaseModel):
    """A text, or the words of one sentence with their predicates if you know them. Other keys pass through."""

    model_config = ConfigDict(extra="allow", json_schema_extra={"examples": [{"text": "Ines mailed the form."}]})
    text: str | None = None
    words: list[str] | None = None
    predicates: list[int] | None = None


class LabelledDocument(BaseModel):
    model_config = ConfigDict(extra="allow")
    text: str
    sentences: list[Sentence]


def create_app(
    labelers: Mapping[str, Labeler], *, max_body_bytes: int = MAX_BODY_BYTES, max_waiting: int = MAX_WAITING
) -> FastAPI:
    """The first model is the default."""
    default = next(iter(labelers))
    cores = Semaphore(labelers[default].threads)
    for labeler in labelers.values():
        labeler.core = cores

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, Batcher]]:
        batcher = Batcher(labelers[default].threads, max_waiting)
        yield {"batcher": batcher}
        batcher.close()

    app = FastAPI(title="rolecall", version=rolecall.__version__, lifespan=lifespan)
    page = _page(labelers)

    # The body is read and checked by hand, with the labeler's own rules and messages; the models only describe it.
    record = InputRecord.model_json_schema()
    schema = {"anyOf": [record, {"type": "array", "items": record}]}

    @app.post(
        "/v1/label",
        response_model=LabelledDocument | list[LabelledDocument],
        responses={status: {"description": text} for status, text in _ERRORS.items()},
        openapi_extra={"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}},
    )
    async def label(
        request: Request,
        model: Annotated[str, Query(description=f"One of {', '.join(labelers)}.")] = default,
        format: Annotated[Literal["json", "html"], Query(description="html gives a page.")] = "json",
    ) -> Response:
        """One record gives one document, and a list gives a list."""
        if model not in labelers:
            raise HTTPException(404, f"unknown model {model!r}: this server has {', '.join(labelers)}")
        body = await _body(request, max_body_bytes)
        records, is_list = _records(body)
        job = Job(labelers[model], records, len(body), partial(_render, format, is_list), Future())
        if not request.state.batcher.submit(job):
            raise HTTPException(503, f"{max_waiting} requests are waiting; try again", {"Retry-After": "1"})
        try:
            reply = await asyncio.wrap_future(job.reply)
        except RolecallError as error:
            raise HTTPException(422, str(error).encode(errors="replace").decode()) from None
        return Response(reply, media_type="text/html" if format == "html" else "application/json")

    @app.get("/health")
    async def health() -> dict[str, Any]:
        return {"status": "ok", "models": list(labelers)}

    @app.get("/", include_in_schema=False)
    async def home() -> HTMLResponse:
        return HTMLResponse(page)

    return app


async def _body(request: Request, limit: int) -> bytearray:
    body, too_long = bytearray(), HTTPException(413, f"the body is over the limit of {limit:,} bytes; send it in parts")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_long
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit:
                raise too_long
    except ClientDisconnect:
        raise HTTPException(400, "the body was cut short") from None
    return body


def _records(body: bytearray) -> tuple[list[Any], bool]:
    try:
        value = jsonl.decode(body.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise HTTPException(400, f"the body is not UTF-8, at byte {error.start}") from None
    except RolecallError as error:
        raise HTTPException(400, f"the body is not JSON: {error}") from None
    items = value if isinstance(value, list) else [value]
    for number, item in enumerate(items, 1):
        if not isinstance(item, dict | str):
            raise HTTPException(
                422, f'record {number}: expected an object such as {{"text": "..."}}, not {str(item)[:40]}'
            )
    fields = [{"text": item} if isinstance(item, str) else item for item in items]
    return [Record(found, f"record {number}") for number, found in enumerate(fields, 1)], isinstance(value, list)


def _render(format: str, is_list: bool, documents: list[Document]) -> str:
    if format == "html":
        return "".join(html.write(documents))
    objects = ",".join(line.rstrip() for line in jsonl.write(documents))
    return f"[{objects}]" if is_list else objects


def _page(labelers: Mapping[str, Labeler]) -> str:
    options = "".join(
        f'<option data-language="{escape(labeler.manifest.language)}">{escape(name)}</option>'
        for name, labeler in labelers.items()
    )
    body = Path(__file__).with_name("page.html").read_text("utf-8").replace("<!-- models -->", options)
    return html.head("; script-src 'unsafe-inline'; connect-src 'self'; img-src data:") + body
