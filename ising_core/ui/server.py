"""Starts the app."""

import os
import sys

from streamlit.web import cli

from ising_core.ui.site import SITE

REDUCTION = "ISING_REDUCTION"  # the variable that names the user's own reduction to the Debug page
LESSONS = "ISING_LESSONS"  # and the one that names a folder of their own lessons


def serve(
    *, port: int | None, host: str | None, no_browser: bool, reduction: str | None, lessons: str | None
) -> None:
    """Serve until interrupted. The rest of the settings are in .streamlit/config.toml, beside app.py."""
    if reduction:
        from ising_core.analysis.checking.loading import load_reduction

        load_reduction(reduction)  # so that a mistake in the name shows here
        os.environ[REDUCTION] = reduction
    if lessons:
        os.environ[LESSONS] = lessons
    options = [f"--server.port={port}"] if port else []
    if host:
        options += [f"--server.address={host}", "--server.allowedHosts=*"]
    if no_browser:
        options.append("--server.headless=true")
    sys.setswitchinterval(0.001)  # so that one viewer's Python loop does not hold up the others
    cli.main(["run", str(SITE / "app.py"), *options], prog_name="streamlit")
