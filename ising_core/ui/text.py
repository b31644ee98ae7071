"""Users' text in Streamlit, nearly all of whose elements read Markdown."""

import re
import string

import streamlit as st

_PUNCTUATION = re.compile(f"[{re.escape(string.punctuation)}]")
# Streamlit makes links, emoji and arrows after it has read the escapes. An empty span inside stops it.
_BREAK_BEFORE = re.compile(r"(?=://)|(?<=:)(?=[\w/+-]+:)|(?<=www)(?=\.)|(?=@\w)|(?<=[-<>~])(?=[->=])", re.I)


def plain(text: object) -> str:
    """Markdown that shows this very text: no markup, formula, image, emoji or link."""
    pieces = [_PUNCTUATION.sub(r"\\\g<0>", piece) for piece in _BREAK_BEFORE.split(str(text))]
    return ":gray[]".join(pieces).replace("\n", "  \n")


def show_problem(problem: object) -> None:
    """An error message, which may quote the user."""
    st.error(plain(problem))
