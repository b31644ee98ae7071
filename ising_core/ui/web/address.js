// Streamlit adds an entry to the browser's history for each change of the query, which for a dragged
// slider means hundreds. On one page, replace the entry instead, a few times a second at most.
if (!history.keepsOneEntry) {
  const push = history.pushState.bind(history);
  let pending;
  history.keepsOneEntry = true;
  history.pushState = (state, title, url) => {
    clearTimeout(pending);
    if (new URL(url, location.href).pathname !== location.pathname) return push(state, title, url);
    const wait = Math.max(0, (history.replacedAt ?? 0) + 320 - Date.now());
    const replace = () => {
      history.replacedAt = Date.now();
      history.replaceState(state, title, url);
    };
    if (wait) pending = setTimeout(replace, wait);
    else replace();
  };
}
