// Streamlit drops a button's click if the next one comes too soon. So each message holds every
// answer that the server has not yet confirmed.
export default function ({ parentElement, data, setStateValue }) {
  const isWaiting = (answer) => answer.id > data.confirmed
  parentElement.waiting = (parentElement.waiting ?? []).filter(isWaiting)
  for (const button of document.querySelectorAll(".answers [aria-busy]"))
    if (!parentElement.waiting.some(({ photo }) => photo === button.dataset.photo))
      button.removeAttribute("aria-busy")

  const answer = (event) => {
    const button = event.target.closest?.(".answers button")
    if (!button) return
    const last = parentElement.waiting.at(-1)?.id ?? data.confirmed
    const { photo, yes } = button.dataset
    parentElement.waiting.push({ id: Math.max(Date.now(), last + 1), photo, yes: yes === "true" })
    button.setAttribute("aria-busy", "true")
    setStateValue("answers", [...parentElement.waiting])
  }
  document.removeEventListener("click", parentElement.listener)
  document.addEventListener("click", (parentElement.listener = answer))
  return () => document.removeEventListener("click", answer)
}
