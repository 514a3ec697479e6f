// Comforts for forms, which all work without them.
{
  const sheet = document.getElementById("sheet");
  let changed = false;

  // Files are sent as soon as they are chosen, or dropped anywhere on the page.
  const send = (input) => {
    input.classList.add("sent");
    input.form.requestSubmit();
  };
  for (const input of document.querySelectorAll("[data-send]")) {
    input.addEventListener("change", () => input.files.length && send(input));
  }
  for (const button of document.querySelectorAll("[data-plain]")) button.hidden = true;
  const zone = document.querySelector(".drop");
  const carriesFiles = (event) => zone && event.dataTransfer.types.includes("Files") && !event.target.matches?.("input[type=file]");
  document.addEventListener("dragover", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    zone.classList.add("over");
  });
  document.addEventListener("dragleave", () => zone?.classList.remove("over"));
  document.addEventListener("drop", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    const input = zone.querySelector("input");
    input.files = event.dataTransfer.files;
    send(input);
  });

  // A form that is on its way says so.
  document.addEventListener("submit", (event) => {
    if (event.target.method === "post" && !event.defaultPrevented) event.target.setAttribute("aria-busy", "true");
  });
  addEventListener("pageshow", () => document.querySelector("form[aria-busy]")?.removeAttribute("aria-busy"));

  // Moving on to another of a purchase's forms saves this one.
  sheet?.addEventListener("input", () => (changed = true));
  for (const link of document.querySelectorAll("a[data-then]")) {
    link.addEventListener("click", (event) => {
      if (!changed) return;
      event.preventDefault();
      const button = Object.assign(document.createElement("button"), { name: "then", value: link.dataset.then, hidden: true });
      sheet.append(button);
      sheet.requestSubmit(button);
    });
  }
}
