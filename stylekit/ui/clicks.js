// The second click of a double click would do a button's work again, or undo it.
if (!window.ignoresSecondClicks) {
  window.ignoresSecondClicks = true
  addEventListener("click", (event) => {
    const button = event.target.closest?.(".stButton button, .stFormSubmitButton button")
    if (button && event.detail > 1) event.stopPropagation()
  }, true)
}
