"""Every use of Streamlit's private modules. Check this file before raising Streamlit's version in requirements.txt."""

import threading
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import click
from streamlit import config, net_util
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import add_script_run_ctx, get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFileRec

from brierboard.errors import InputError

Container = DeltaGenerator


def sent_uploads() -> dict[str, list[UploadedFileRec]]:
    """The dropped files that Streamlit still holds, by their widget's id, which ends in its key.

    After a restart or a long sleep, the browser reports a widget that this session never drew. It has no callback
    and no entry in `st.session_state`, so the files are looked for in the widget states as they were sent.
    """
    context = get_script_run_ctx()
    if context is None:
        return {}
    found = {}
    for state in context.session_state.get_widget_states():
        file_ids = [info.file_id for info in state.file_uploader_state_value.uploaded_file_info]
        if file_ids and (uploads := context.uploaded_file_mgr.get_files(context.session_id, file_ids)):
            found[state.id] = uploads
    return found


def forget_uploads(uploads: Iterable[UploadedFileRec]) -> None:
    """Drop these files' bytes from Streamlit's own store, where a new key for the widget would leave them."""
    if context := get_script_run_ctx():
        for upload in uploads:
            context.uploaded_file_mgr.remove_file(context.session_id, upload.file_id)  # type: ignore[attr-defined]


def start_in_this_session(work: Callable[[], None]) -> threading.Thread:
    """Start a thread that may draw on this visitor's page."""
    thread = add_script_run_ctx(threading.Thread(target=work, daemon=True))
    thread.start()
    return thread


def turn_off_address_lookup() -> None:
    """Stop Streamlit from asking the internet for this machine's address before it turns away another site's page."""
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
    net_util.get_internal_ip = lambda: None


def run_server(script: Path, flags: Sequence[str]) -> None:
    """Do what `streamlit run` does, in this process, but with no settings file other than the one beside the script."""
    from streamlit.web import cli

    config.get_config_files = lambda file_name: [str(script.parent / ".streamlit" / file_name)]
    try:
        with cli.main.make_context("streamlit", ["run", str(script), *flags]) as context:
            cli.main.invoke(context)
    except click.BadParameter as error:
        raise InputError(f"{error.format_message()} Correct that environment variable, or unset it.") from None
