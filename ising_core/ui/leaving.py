"""Frees what a viewer leaves behind. Streamlit would keep it until the next viewer came."""

import ctypes
import gc
import platform
import threading

import streamlit as st
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import ScriptRunContext, get_script_run_ctx


def _wait_for_return(context: ScriptRunContext | None) -> None:
    if context and Runtime.exists():
        timer = threading.Timer(st.get_option("server.disconnectedSessionTTL"), _forget, [context])
        timer.daemon = True
        timer.start()


def _forget(context: ScriptRunContext) -> None:
    if not Runtime.instance().is_active_session(context.session_id):
        for key in context.session_state.filtered_state:
            del context.session_state[key]
        gc.collect()
        if platform.libc_ver()[0] == "glibc":  # which keeps freed memory until it is told not to
            ctypes.CDLL(None).malloc_trim(0)


@st.cache_resource(scope="session", on_release=_wait_for_return, show_spinner=False)
def forget_on_leaving() -> ScriptRunContext | None:
    """Streamlit releases this when the viewer's connection drops."""
    return get_script_run_ctx()
