"""The uncompressed cpio archives at the front of an initramfs, which is where the kernel looks for microcode."""

import re
import stat
from typing import List, Optional

_HEADER = re.compile(rb"07070[12][0-9a-fA-F]{104}")
_HEADER_BYTES = 110


def find(initrds: List[str], name: str) -> Optional[bytes]:
    """A member as the kernel's find_cpio_data finds it: the first match wins, and compressed data ends the search."""
    for path in initrds:
        with open(path, "rb") as file:
            while True:
                word = file.read(4)
                if not word:
                    break
                if word[0] == 0:
                    continue
                header = word + file.read(_HEADER_BYTES - 4)
                if not _HEADER.fullmatch(header):
                    return None
                mode, size, name_size = (int(header[start : start + 8], 16) for start in (14, 54, 94))
                member = file.read(name_size)
                file.seek(_aligned(file.tell()))
                if stat.S_ISREG(mode) and member.startswith(name.encode()):
                    return file.read(size)
                file.seek(_aligned(file.tell() + size))
    return None


def archive(name: str, content: bytes) -> bytes:
    """An archive of one file and its folders."""
    parts = name.split("/")
    folders = [_member("/".join(parts[:depth]), stat.S_IFDIR | 0o755, b"") for depth in range(1, len(parts))]
    # Older kernels hand Intel's microcode to the CPU in place, and the CPU wants it on a 16-byte boundary.
    padding = "\0" * (-(sum(map(len, folders)) + _HEADER_BYTES + len(name) + 1) % 16)
    file = _member(name + padding, stat.S_IFREG | 0o644, content)
    return b"".join([*folders, file, _member("TRAILER!!!", 0, b"")])


def _member(name: str, mode: int, content: bytes) -> bytes:
    fields = [0, mode, 0, 0, 1, 0, len(content), 0, 0, 0, 0, len(name) + 1, 0]
    head = ("070701" + "".join(f"{field:08x}" for field in fields) + name + "\0").encode()
    return head.ljust(_aligned(len(head)), b"\0") + content.ljust(_aligned(len(content)), b"\0")


def _aligned(offset: int) -> int:
    return offset + -offset % 4
