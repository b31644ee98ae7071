"""Users' text in Streamlit, nearly all of whose elements read Markdown."""

import re
import string

import streamlit as st

_PUNCTUATION = re.compile(f"[{re.escape(string.punctuation)}]")


def plain(text: object) -> str:
    """Markdown that shows this very text: no markup, formula, image, emoji or link."""
    escaped = _PUNCTUATION.sub(r"\\\g<0>", str(text))
    # Streamlit makes links, emoji and arrows after it reads the escapes; a word joiner stops it unseen.
    return re.sub(r"(\\:|\\@|www|\\[-<>~])(?=\S)(?!\d)", "\\1\u2060", escaped).replace("\n", "  \n")


def show_problem(problem: object) -> None:
    """An error message, which may quote the user."""
    st.error(plain(problem))
