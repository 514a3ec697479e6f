// A link to a place in a supplier's file opens it beside the page. Without this script it is a page of its own.
{
  const load = async (address, options) => {
    const response = await fetch(address, options);
    return new DOMParser().parseFromString(await response.text(), "text/html");
  };
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  let turn = 0;
  let opener;

  const centre = () => {
    const body = document.querySelector(".source-body");
    const tab = document.querySelector(".source-sheets [aria-current]");
    if (tab) tab.parentElement.scrollLeft += tab.getBoundingClientRect().left - tab.parentElement.getBoundingClientRect().left - 80;
    const mark = body?.querySelector("#mark");
    if (!mark) return;
    const [outer, inner] = [body.getBoundingClientRect(), mark.getBoundingClientRect()];
    body.scrollTop += inner.top - outer.top - Math.max(0, outer.height - inner.height) / 2;
    // What names a row is at its left, so the page moves no further across than it must.
    const past = inner.right + Math.min(120, outer.width / 5) - outer.right;
    if (past > 0) body.scrollLeft += Math.min(past, inner.left - outer.left - 60);
  };

  const close = () => {
    turn++;
    document.querySelector(".drawer")?.remove();
    opener?.removeAttribute("aria-current");
    opener?.focus();
  };

  const drawer = () => {
    const button = make("button", { className: "close", textContent: "Close", onclick: close });
    const pane = make("section", { id: "source", className: "source", ariaLabel: "The supplier’s file" });
    const aside = make("div", { className: "drawer", tabIndex: -1 });
    aside.append(pane, button);
    document.querySelector("main").append(aside);
    return pane;
  };

  const show = async (link, chosen) => {
    const own = ++turn;
    const pane = document.getElementById("source") ?? drawer();
    const within = pane.contains(link);
    if (!within) {
      opener?.removeAttribute("aria-current");
      (opener = link).setAttribute("aria-current", "true");
    }
    if (chosen || !pane.querySelector(".source-body")) pane.setAttribute("aria-busy", "true");
    const page = await load(link.href).catch(() => null);
    if (own !== turn) return;
    const fit = pane.querySelector(".fit input")?.checked;
    // What is no source is a refusal or the sign-in, which its own page can deal with.
    const parts = page?.getElementById("source")?.childNodes ?? [make("p", { className: "empty" })];
    if (!page?.getElementById("source")) {
      parts[0].append(page?.querySelector("[role=alert]")?.textContent ?? "It could not be shown here.", " ");
      parts[0].append(make("a", { href: link.href, target: "_blank", textContent: "Open it by itself" }));
    }
    pane.replaceChildren(...parts);
    pane.removeAttribute("aria-busy");
    if (fit) pane.querySelector(".fit input")?.click();
    centre();
    const next = pane.querySelector("a.cite[data-open]");
    if (next) show(next, false);
    if (!chosen) return;
    const focus = (within && link.rel && pane.querySelector(`[rel=${link.rel}]`)) || pane.querySelector(".source-body") || pane.closest(".drawer");
    focus?.focus({ preventScroll: true });
    (pane.closest(".drawer") ? opener : pane).scrollIntoView({ block: "nearest" });
  };

  document.addEventListener("click", (event) => {
    const link = event.target.closest?.("a.cite");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    show(link, true);
  });
  document.addEventListener("keydown", (event) => event.key === "Escape" && document.querySelector(".drawer") && close());
  document.addEventListener("change", (event) => event.target.matches(".fit input") && centre());
  const first = document.querySelector("a.cite[data-open]");
  centre();
  if (first) show(first, false);

  // A form with data-live is sent, without being recorded, a moment after each change. take is given the page that comes back.
  const live = (form, take) => {
    let timer;
    let last = 0;
    let queue = Promise.resolve();
    return () => {
      const own = ++last;
      clearTimeout(timer);
      form.dataset.working = "";
      timer = setTimeout(() => {
        queue = queue.then(async () => {
          if (own !== last) return;
          const body = new URLSearchParams(new FormData(form));
          body.set("preview", "yes");
          const page = await load(form.action, { method: "POST", body }).catch(() => null);
          if (own !== last) return;
          delete form.dataset.working;
          if (page) take(page);
        });
      }, 250);
    };
  };

  // An answer is worked out as it is typed, and is kept while its question is left and come back to.
  const answer = document.querySelector("form[data-question]");
  if (answer) {
    const key = "answer-" + answer.dataset.question;
    const workOut = live(answer, (page) => {
      for (const effect of answer.querySelectorAll(".effect")) {
        effect.replaceChildren(...(page.getElementById(effect.id)?.childNodes ?? []));
      }
    });
    const kept = new URLSearchParams(sessionStorage.getItem(key) ?? "");
    if (kept.size && !document.querySelector("[role=alert]")) {
      for (const field of answer.querySelectorAll("input:not([type=hidden]), textarea")) {
        if (field.type === "radio" || field.type === "checkbox") field.checked = kept.getAll(field.name).includes(field.value);
        else field.value = kept.get(field.name) || field.value;
      }
      workOut();
    }
    answer.addEventListener("input", (event) => {
      sessionStorage.setItem(key, new URLSearchParams(new FormData(answer)));
      if (event.target.closest(".choice")) workOut();
    });
  }

  // A reading is held against the file's sums as it is stated.
  const reading = document.querySelector("form[data-reading]");
  if (reading) {
    const check = live(reading, (page) => {
      const next = page.querySelector("form[data-reading]");
      if (!next) return reading.requestSubmit(reading.querySelector("[name=preview]")); // its own page says what is wrong
      const [grid, active] = [reading.querySelector(".source-body"), document.activeElement];
      const [left, top, from, to] = [grid.scrollLeft, grid.scrollTop, active.selectionStart, active.selectionEnd];
      reading.replaceChildren(...next.childNodes);
      for (const button of reading.querySelectorAll("[data-plain]")) button.hidden = true;
      reading.querySelector(".source-body")?.scrollTo(left, top);
      const again = active.name && reading.elements[active.name];
      again?.focus?.({ preventScroll: true });
      if (again && from != null) again.setSelectionRange?.(from, to);
    });
    reading.addEventListener("change", check);
    reading.addEventListener("input", () => "working" in reading.dataset && check());
  }
}
