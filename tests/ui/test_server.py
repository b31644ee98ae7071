import tomllib
from unittest import mock

from click.testing import CliRunner
from streamlit import net_util
from streamlit.web.server.server_util import is_url_from_allowed_origins

from ising_core.cli import main
from ising_core.ui import server
from ising_core.ui.site import SITE


def options_of(*arguments):
    with (
        mock.patch.object(server.cli, "main") as streamlit,
        mock.patch("sys.setswitchinterval"),
    ):
        assert CliRunner().invoke(main, arguments).exit_code == 0
    return streamlit.call_args.args[0][2:]


def test_the_app_is_private_unless_asked_otherwise():
    config = tomllib.loads((SITE / ".streamlit" / "config.toml").read_text(encoding="utf-8"))
    assert config["server"]["address"] == "127.0.0.1"
    assert not config["browser"]["gatherUsageStats"]
    assert not config["server"]["showEmailPrompt"]
    assert options_of() == []
    assert "--server.address=0.0.0.0" in options_of("--host", "--no-browser")


def test_a_strange_origin_is_refused_without_an_outside_request():
    with mock.patch("requests.get") as request, mock.patch.object(net_util, "get_internal_ip"):
        assert not is_url_from_allowed_origins("http://elsewhere.example")
    request.assert_not_called()
