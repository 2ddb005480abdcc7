// Files may be dropped anywhere on a page that takes them. Every page also works without this.
const input = document.querySelector("input[type=file]");
if (input) {
  const withFiles = (handle) => (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    input.parentElement.classList.toggle("over", event.type === "dragover");
    handle?.(event);
  };
  addEventListener("dragover", withFiles());
  addEventListener("dragleave", withFiles());
  addEventListener("drop", withFiles((event) => {
    input.files = event.dataTransfer.files;
    input.form.requestSubmit();
  }));
  input.form.addEventListener("submit", () => input.form.setAttribute("aria-busy", "true"));
  addEventListener("pageshow", () => input.form.removeAttribute("aria-busy"));
}
