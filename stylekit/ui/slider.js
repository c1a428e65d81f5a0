const PAUSE_MS = 140 // between reports during a drag, so that the server keeps up
const ECHO_MS = 1500 // a value that comes back this soon is our own, and may be outdated

export default function ({ parentElement, data, setStateValue }) {
  const input = parentElement.querySelector("input")
  input.setAttribute("aria-label", data.label)
  input.style.background = `linear-gradient(to right, ${data.colours.join(", ")})`

  const isEcho = performance.now() - input.sent?.get(data.settled) < ECHO_MS
  if (input.settled !== data.settled && !isEcho) input.value = data.settled
  input.settled = data.settled
  input.sent ??= new Map()

  const report = (dragging) => {
    clearTimeout(input.timer)
    input.timer = null
    input.reportedAt = performance.now()
    if (!dragging) input.sent.set(input.valueAsNumber, input.reportedAt)
    setStateValue("move", { position: input.valueAsNumber, dragging, at: input.reportedAt })
  }
  input.oninput = () => {
    const wait = (input.reportedAt ?? 0) + PAUSE_MS - performance.now()
    input.timer ??= setTimeout(report, Math.max(0, wait), true)
  }
  input.onchange = () => report(false)
  // A drag that ends where it began fires no change event.
  input.onpointerup = () => input.valueAsNumber === input.settled && report(false)
}
