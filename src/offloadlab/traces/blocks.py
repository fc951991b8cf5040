"""A log in blocks of whole lines, each line with its shape.

A shape is a line with every digit, `a` to `f` included, made zero. A million lines have few shapes,
and lines of one shape have their fields in the same places. So a pattern is tried on one line of
each shape, and NumPy cuts the fields out of all the others.
"""

import re
from collections.abc import Iterator
from io import BufferedIOBase

import numpy as np
import pyarrow as pa

from offloadlab.errors import InputError
from offloadlab.traces.rows import NULL, Column, Vocabulary

BLOCK_BYTES = 1 << 22
LONGEST_LINE = 1 << 26
# Small enough for the processor's cache.
_STRIDE = 1 << 17
_COLOURS = re.compile(rb"\x1b\[[\d;]*[mK]")
_EACH_BYTE = np.uint64(0x0101010101010101)
_LAST_BYTES = np.array([2**64 - 2 ** (64 - 8 * count) for count in range(9)], np.uint64)


class Block:
    def __init__(self, text: bytes) -> None:
        text = _undressed(text)
        self.text, self.unterminated = text, not text.endswith(b"\n")
        shaped, ends = np.empty(len(text), np.uint8), []
        for at in range(0, len(text), _STRIDE):
            part = np.frombuffer(text, np.uint8)[at : at + _STRIDE]
            other = (part - np.uint8(ord("0")) > 9) & (part - np.uint8(ord("a")) > 5)
            np.multiply(part, other.view(np.uint8), out=shaped[at : at + _STRIDE])
            ends.append(np.flatnonzero(part == ord("\n")) + (at + 1))
        last = [len(text)] * self.unterminated
        self.starts = np.concatenate(([0], *ends, last), dtype=np.int32, casting="unsafe")
        self.shape_of_line, self.shapes = _encode(shaped, self.starts)
        first = np.zeros(len(self.shapes), np.int32)
        first[self.shape_of_line[::-1]] = np.arange(len(self.shape_of_line))[::-1]
        self.examples = [self.line(index) for index in first.tolist()]
        self._all_examples = b"\n".join(self.examples)

    def line(self, index: int) -> bytes:
        return self.text[self.starts[index] : self.starts[index + 1]].rstrip(b"\n")

    def mentions(self, words: tuple[bytes, ...]) -> bool:
        return any(word in self._all_examples for word in words)

    def numbers(self, starts: Column, ends: Column, base: int) -> tuple[Column, Column]:
        """The number in each span, and whether it is one."""
        lengths = ends - starts
        values, sound = self._eight_digits(ends, lengths, base)
        if lengths.max() > 8:
            high, also = self._eight_digits(np.maximum(ends - 8, starts), lengths - 8, base)
            values += high * np.uint64(base**8)
            sound &= also & (lengths <= 16)
        return values.view(np.int64), sound

    def _eight_digits(self, ends: Column, lengths: Column, base: int) -> tuple[Column, Column]:
        """Eight characters are one 64-bit word, whose digits are joined in pairs three times."""
        text = self.text.ljust(8)
        words = np.ndarray(len(text) - 7, "<u8", text, strides=1)[np.maximum(ends - 8, 0)]
        if ends[0] < 8:
            words <<= (8 * np.maximum(8 - ends, 0)).astype(np.uint64)
        words &= _LAST_BYTES.take(lengths, mode="clip")
        letters = (words >> np.uint64(6)) & _EACH_BYTE
        words &= np.uint64(15) * _EACH_BYTE
        words += np.uint64(9) * letters
        for digits, mask in ((1, 0x00FF00FF00FF00FF), (2, 0x0000FFFF0000FFFF), (4, 0xFFFFFFFF)):
            words *= np.uint64(1 + (base**digits << 8 * digits))
            words >>= np.uint64(8 * digits)
            words &= np.uint64(mask)
        return words, (letters == 0) | (base == 16)

    def texts(self, starts: Column, ends: Column, vocabulary: Vocabulary) -> Column:
        """The code of the text in each span."""
        # Arrow wants spans end to end, so the gaps between them go in as nulls.
        offsets = np.append(np.column_stack((starts, ends)), np.int32(len(self.text)))
        offsets = offsets.astype(np.int32, copy=False)
        valid = pa.py_buffer(b"\x55" * (len(starts) // 4 + 1))
        indices, words = _encode(self.text, offsets, valid)
        codes = [vocabulary[word.decode(errors="replace")] if word else NULL for word in words]
        return np.array(codes, np.int32)[indices[::2]]


def _undressed(text: bytes) -> bytes:
    """Each test is for one byte, which is far quicker to look for than what it stands for."""
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    # Runs of zeros are left where several processes wrote to one file.
    if b"\0" in text:
        text = text.replace(b"\0", b"")
    # A log that was pasted from a web page.
    if b"\xa0" in text:
        text = text.replace("\N{NO-BREAK SPACE}".encode(), b" ")
    if b"\x1b" in text:
        text = _COLOURS.sub(b"", text)
    return text or b"\n"


def _encode(
    text: bytes | Column, offsets: Column, valid: pa.Buffer | None = None
) -> tuple[Column, list[bytes]]:
    buffers = [valid, pa.py_buffer(offsets), pa.py_buffer(text)]
    encoded = pa.Array.from_buffers(pa.binary(), len(offsets) - 1, buffers).dictionary_encode()
    indices = np.frombuffer(encoded.indices.buffers()[1], np.int32, len(encoded))
    return indices, encoded.dictionary.to_pylist()


def blocks(stream: BufferedIOBase) -> Iterator[Block]:
    """A stream that breaks off gives all that it had, and then its EOFError."""
    pending: list[bytes] = []
    size = 0
    try:
        while piece := stream.read1(BLOCK_BYTES):
            size += len(piece)
            if size >= BLOCK_BYTES and (end := piece.rfind(b"\n") + 1):
                yield Block(b"".join((*pending, memoryview(piece)[:end])))
                pending, piece, size = [], piece[end:], len(piece) - end
            pending.append(piece)
            if size > LONGEST_LINE:
                raise InputError(f"a line of over {LONGEST_LINE >> 20} MiB: this is not a log")
    except EOFError:
        if size:
            yield Block(b"".join(pending))
        raise
    if size:
        yield Block(b"".join(pending))
