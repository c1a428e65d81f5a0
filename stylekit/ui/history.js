// Streamlit reloads the app for a link, and adds to the history for every change of the address.
if (!window.latentLook) {
  window.latentLook = true
  const push = history.pushState.bind(history)
  const arrive = () => dispatchEvent(new PopStateEvent("popstate"))

  // A link to a view is followed as Back and Forward are, within the session.
  addEventListener("click", (event) => {
    const link = event.target.closest?.("a.view")
    if (!link || event.button || event.ctrlKey || event.metaKey || event.shiftKey) return
    event.preventDefault()
    let url = new URL(link.href)
    if (link.dataset.outfit) {
      // A slider may have moved since the tile was drawn.
      url = new URL(location.href)
      url.searchParams.set("outfit", link.dataset.outfit)
    }
    if (url.href !== location.href) push({}, "", url)
    arrive()
  })

  // Moves of one slider, one after another, are one step of the history.
  let touched = null
  let pushedBy = null
  for (const type of ["pointerdown", "keydown", "input"]) {
    addEventListener(type, (event) => {
      touched = event.composedPath().find((at) => at.matches?.(".stSlider, .blend-slider"))
    }, true)
  }
  addEventListener("popstate", (event) => event.state?.isSliderMove || (pushedBy = null))
  history.pushState = (...entry) => {
    touched && touched === pushedBy ? history.replaceState(...entry) : push(...entry)
    pushedBy = touched
  }
}
