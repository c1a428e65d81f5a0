// Shows a gallery's next or previous page at the click. It was sent ahead, hidden, and the server's
// answer then takes its place.
if (!window.turnsPages) {
  window.turnsPages = true
  const putBack = () => document.querySelector(".ahead.shown")?.classList.remove("shown")
  addEventListener("popstate", putBack)
  addEventListener("click", (event) => {
    const button = event.target.closest?.(".st-key-page button")
    if (!button) return
    const wasTurning = document.querySelector(".ahead.shown")
    putBack()
    const page = document.querySelector(`.ahead[data-for*="${button.ariaLabel},"]`)
    if (page?.matches(".shown")) return
    // While a turn is under way, "next" no longer means the page that was sent.
    const isOutdated = document.querySelector(".ahead.shown") || page?.closest('[data-stale="true"]')
    putBack()
    if (!page || isOutdated) return
    page.classList.add("shown")
    if (page.getBoundingClientRect().top < 0) page.scrollIntoView()
  }, true)
}
