// Keeps the preview's place when it is redrawn, and turns it to the section that is being edited.
if (!window.turnPreviewTo) {
  const selector = ".st-key-preview iframe"
  let section = ""
  let top = 0
  let isTurning = false

  const settle = () => {
    const page = document.querySelector(selector)?.contentWindow
    const shown = page?.document
    if (shown?.readyState !== "complete" || !shown.querySelector("h1")) return // it cannot scroll yet
    const target = isTurning && shown.getElementById(section)
    if (target) top = target.getBoundingClientRect().top + page.scrollY - 16
    page.scrollTo(0, top)
    shown.onscroll = () => page.document === shown && (top = page.scrollY)
    isTurning &&= !target // a section that is still empty is turned to once it is there
  }

  window.turnPreviewTo = (name) => {
    isTurning ||= name !== section
    section = name
    settle()
  }
  document.addEventListener("load", ({ target }) => target.matches?.(selector) && settle(), true)
}
