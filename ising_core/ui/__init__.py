"""The Streamlit app."""

from streamlit import net_util

# To print an address, or to judge a request's origin, Streamlit asks an outside service for this machine's
# public address. The app makes no outside request.
net_util.get_external_ip = lambda: None  # type: ignore[assignment]
