// The browser's half of downloads.py.
if (!window.brierboardDownloads) {
  window.brierboardDownloads = true;
  const isOnDownload = (event) => event.target.closest?.('[class*="st-key-download_"] button');

  // Leaving a text box applies it, and the page may then move the button from under the pointer before it is
  // released. So the box keeps the focus during the press, and gives it up with the click.
  document.addEventListener("mousedown", (event) => isOnDownload(event) && event.preventDefault(), true);
  document.addEventListener("click", (event) => isOnDownload(event)?.focus(), true);

  // A menu closes at any click outside an overlay, and fetching a file takes two: on the hidden button, and on a link.
  window.addEventListener("click", (event) => {
    if (event.target.closest?.('[class*="st-key-ready_"], a[download]')) event.target.dataset.stOverlayRoot = "true";
  }, true);

  const fetched = new Set();
  new MutationObserver(() => {
    for (const button of document.querySelectorAll('[class*="st-key-ready_"] button')) {
      const key = button.closest('[class*="st-key-ready_"]').className.match(/st-key-ready_\w+/)[0];
      if (!fetched.has(key) && !button.disabled) {
        fetched.add(key);
        button.click();
      }
    }
  }).observe(document.body, { childList: true, subtree: true, attributeFilter: ["class", "disabled"] });
}
