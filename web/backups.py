"""The routes for saving and restoring a backup. `web.guards` lets only a holder of the key in."""

from urllib.parse import quote

from flask import Flask, Response, request

from firmware_bridge.message import translatable
from web.guards import MAX_UPLOAD_BYTES, UPLOAD_PATH
from web.protocol import OtherBoardRefusedError, RefusedError, Table
from web.replies import download, json_reply

_ZIP = "application/zip"


def add_backups(app: Flask, table: Table) -> None:
    def said(text: str) -> str:
        return table.translated_text(text, request.args.get("lang"))

    @app.get("/api/backup")
    def backup() -> Response:
        packed, notes = table.backups.make()
        response = download(packed, "maya-bridge-backup.zip", _ZIP)
        if notes:
            response.headers["X-Backup-Notes"] = quote(" ".join(map(said, notes)), safe=" ,.'")
        return response

    @app.get("/api/backup/kept")
    def kept() -> Response:
        return json_reply({"kept": table.backups.kept()})

    @app.get("/api/backup/kept/<name>")
    def kept_copy(name: str) -> Response:
        return download(table.backups.kept_copy(name), name, _ZIP)

    @app.delete("/api/backup/kept/<name>")
    def delete_kept(name: str) -> Response:
        table.backups.delete_kept(name)
        return kept()

    @app.get("/api/backup/replaced")
    def replaced() -> Response:
        if not (copies := table.backups.kept()):
            raise RefusedError(
                translatable("No backup has been restored, so nothing has been replaced."), 404
            )
        return download(table.backups.kept_copy(copies[0]["name"]), "maya-bridge-replaced.zip", _ZIP)

    @app.post(UPLOAD_PATH)
    def restore() -> Response:
        if (only := request.args.get("only")) not in (None, "games"):
            raise RefusedError("The only part that can be restored alone is only=games.")
        if (calibration := request.args.get("calibration")) not in (None, "any"):
            raise RefusedError("To take a backup that seems to be another board's, say calibration=any.")
        request.max_content_length = MAX_UPLOAD_BYTES
        try:
            done = table.backups.restore(
                request.get_data(), games_only=bool(only), any_calibration=bool(calibration)
            )
        except OtherBoardRefusedError as error:
            return json_reply({"error": said(error.text), "other_board": True}, error.status)
        return json_reply(table.translated(done, request.args.get("lang")))
