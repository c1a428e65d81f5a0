const PAUSE_MS = 140 // between reports during a drag, so that the server keeps up

export default function ({ parentElement, data, setStateValue }) {
  const input = parentElement.querySelector("input")
  input.setAttribute("aria-label", data.label)
  input.style.background = `linear-gradient(to right, ${data.colours.join(", ")})`

  // Until the server has answered the latest move, what it sends is out of date.
  const isAhead = input.timer || input.dragging || (input.reportedAt ?? 0) > data.answered
  if (!isAhead) input.value = data.settled

  const report = (dragging) => {
    clearTimeout(input.timer)
    Object.assign(input, { timer: null, dragging, reportedAt: Date.now() })
    setStateValue("move", { position: input.valueAsNumber, dragging, at: input.reportedAt })
  }
  input.oninput = () => {
    const wait = (input.reportedAt ?? 0) + PAUSE_MS - Date.now()
    input.timer ??= setTimeout(report, Math.max(0, wait), true)
  }
  input.onchange = () => report(false)
  // A drag that ends where it began fires no change event.
  input.onpointerup = () => input.valueAsNumber === data.settled && report(false)
}
