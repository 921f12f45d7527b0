"""A backup's zip file. Its members are only ever read into memory, so no path in it is used."""

import io
import re
import zipfile
import zlib
from collections.abc import Mapping

import msgspec

from firmware_bridge.errors import BridgeError, quoted
from firmware_bridge.message import Message

VERSION = 1
MIB = 2**20
MAX_PACKED_BYTES = 16 * MIB
MAX_UNPACKED_BYTES = 48 * MIB
_LABEL = "backup.json"
_MAX_LABEL_BYTES = 1024
_MAX_MEMBERS = 100
_LITTER = re.compile(r"(^|/)(__MACOSX/.*|\._[^/]*|\.DS_Store|\.directory|Thumbs\.db|desktop\.ini|)$", re.I)
"""What file managers add, and the entries of folders."""
_UNREADABLE = (zipfile.BadZipFile, zlib.error, msgspec.DecodeError, EOFError, ValueError, RuntimeError)


class _Label(msgspec.Struct):
    version: int


def pack(files: Mapping[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in {_LABEL: msgspec.json.encode(_Label(VERSION)), **files}.items():
            # Without a date, since a zip cannot hold the 1970 of a Pi that has no clock.
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def unpack(packed: bytes, limits: Mapping[str, int], *, nested: bool = False) -> dict[str, bytes]:
    """`limits` has the names that may be there, and the most bytes of each.

    It may have been zipped again: in a folder, with a file manager's litter, or whole inside another zip.
    """
    if len(packed) > MAX_PACKED_BYTES:
        raise _too_large()
    # zipfile would make an object of every entry before it could be asked how many there are.
    if packed.count(b"PK\1\2") > _MAX_MEMBERS:
        raise BridgeError(Message("backup.not_one"))
    try:
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise _too_large()
            members = _members(archive)
            if len(members) == 1 and not nested and (name := min(members)).lower().endswith(".zip"):
                return unpack(_read(archive, members[name], MAX_PACKED_BYTES), limits, nested=True)
            if _LABEL not in members:
                raise BridgeError(Message("backup.not_one"))
            label = _read(archive, members.pop(_LABEL), _MAX_LABEL_BYTES)
            if msgspec.json.decode(label, type=_Label).version > VERSION:
                raise BridgeError(Message("backup.newer"))
            if strangers := members.keys() - limits.keys():
                raise BridgeError(Message("backup.stranger", file=quoted(min(strangers))))
            return {name: _read(archive, member, limits[name]) for name, member in members.items()}
    except (*_UNREADABLE, OverflowError):
        raise BridgeError(Message("backup.not_one")) from None


def _members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """By their names within the folder that holds the label."""
    named = [(member.filename.replace("\\", "/"), member) for member in archive.infolist()]
    files = [(name, member) for name, member in named if not _LITTER.search(name)]
    labels = (name.removesuffix(_LABEL) for name, _ in files if name.rpartition("/")[2] == _LABEL)
    folder = next(labels, "")
    members = {name.removeprefix(folder): member for name, member in files}
    if len(members) < len(files):  # Nothing says which of two is meant.
        raise BridgeError(Message("backup.not_one"))
    return members


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo, limit: int) -> bytes:
    if member.file_size > limit:
        name = quoted(member.filename.rpartition("/")[2])[1:-1]
        raise BridgeError(Message("backup.member_too_large", file=name, kib=limit // 1024))
    # zipfile unpacks the other methods without a bound.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BridgeError(Message("backup.not_one"))
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


def _too_large() -> BridgeError:
    return BridgeError(
        Message("backup.too_large", packed=MAX_PACKED_BYTES // MIB, unpacked=MAX_UNPACKED_BYTES // MIB)
    )
