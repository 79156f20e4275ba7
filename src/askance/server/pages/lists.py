"""Uploading a list of sites, watching it being checked, and taking the results."""

from pathlib import PureWindowsPath
from typing import Annotated

from fastapi import APIRouter, BackgroundTasks, Form, Query, Request, Response, UploadFile
from sqlalchemy.orm import Session

from askance.community import uploads
from askance.community.upload_reading import LARGEST_UNPACKED, MOST_ROWS, read_sheet
from askance.errors import AskanceError
from askance.files.rows import columns_named
from askance.files.terminal import printable
from askance.server.access import Db, Id, Member, Scoring, SignedIn, database_of
from askance.server.guards import LARGEST_UPLOAD
from askance.server.rendering import render, see
from askance.sites.inputs import fact_columns
from askance.store.tables.accounts import Account

router = APIRouter(prefix="/lists")


@router.get("")
def lists_page(request: Request, db: Db, owner: SignedIn) -> Response:
    return _overview(request, db, owner)


@router.post("")
def upload_list(
    request: Request,
    db: Db,
    owner: Member,
    scorer: Scoring,
    once_saved: BackgroundTasks,
    file: UploadFile | None = None,
    column: Annotated[str, Form()] = "",
    facts: Annotated[str, Form(max_length=1000)] = "",
) -> Response:
    try:
        if not (file and file.filename):
            raise AskanceError("Choose a file.")
        uploads.UPLOADS.spend(database_of(request), str(owner.id))
        name = printable(PureWindowsPath(file.filename).name)[-60:] or "The file"
        named = columns_named([facts])
        known = fact_columns(named, scorer.model)
        sheet = read_sheet(name, file.file.read(), column.strip(), known)
        if absent := [each for each in named if each not in sheet.facts]:
            raise AskanceError(f"{name} has no column named {absent[0]!r}.")
        upload = uploads.add(db, owner, name, sheet)
        once_saved.add_task(request.app.state.start_lists)
        return see(f"/lists/{upload.id}")
    except AskanceError as error:
        return _overview(request, db, owner, error, column, facts)


@router.get("/{upload_id}")
def list_page(
    request: Request,
    db: Db,
    owner: SignedIn,
    upload_id: Id,
    verdict: str = "",
    start: Annotated[int, Query(ge=0, le=MOST_ROWS)] = 0,
) -> Response:
    upload = uploads.get(db, owner, upload_id)
    outcomes, end = uploads.outcomes(db, upload), start + uploads.PAGE_ROWS
    rows = [row for row in uploads.results(db, upload) if verdict in ("", row["verdict"])]
    return render(
        request,
        "lists/one.html",
        upload=upload,
        outcomes=outcomes,
        chosen=verdict,
        rows=rows[start:end],
        next=end if rows[end:] else None,
    )


@router.get("/{upload_id}/progress")
def list_progress(db: Db, owner: SignedIn, upload_id: Id) -> dict[str, int]:
    upload = uploads.get(db, owner, upload_id)
    return {"checked": uploads.outcomes(db, upload).total(), "rows": upload.rows}


@router.get("/{upload_id}/results.csv")
def download_list(db: Db, owner: SignedIn, upload_id: Id) -> Response:
    return Response(
        uploads.as_csv(db, uploads.get(db, owner, upload_id)),
        headers={"Content-Disposition": f'attachment; filename="askance-{upload_id}.csv"'},
        media_type="text/csv",
    )


@router.post("/{upload_id}/delete")
def delete_list(db: Db, owner: SignedIn, upload_id: Id) -> Response:
    uploads.remove(db, owner, upload_id)
    return see("/lists")


def _overview(
    request: Request,
    db: Session,
    owner: Account,
    error: AskanceError | None = None,
    column: str = "",
    facts: str = "",
) -> Response:
    return render(
        request,
        "lists/all.html",
        error,
        column=column,
        facts=facts,
        uploads=[(u, uploads.outcomes(db, u).total()) for u in uploads.of_owner(db, owner)],
        most_rows=MOST_ROWS,
        largest=LARGEST_UPLOAD >> 20,
        largest_unpacked=LARGEST_UNPACKED >> 20,
        kept_days=uploads.KEPT_DAYS,
    )
