(() => {
  const listed = (element, name) => element?.getAttribute(name)?.split(" ") ?? [];
  const holding = (root, name, value) => [...root.querySelectorAll(`[${name}~="${value}"]`)];
  const subject = (element) => element?.closest?.("[data-events], [data-change]");
  let lit = [];

  function mark(element, name) {
    element.classList.add(name);
    lit.push(element);
  }

  // Light an event's mentions, arguments and card; or the words that a change is about.
  function light(element) {
    for (const each of lit) {
      each.classList.remove("lit", "filler");
      each.removeAttribute("data-role");
    }
    lit = [];
    if (!element) return;
    const article = element.closest("article");
    const events = listed(element, "data-events");
    for (const event of events) {
      for (const each of holding(article, "data-events", event)) mark(each, "lit");
      for (const filler of holding(article, "data-argument-of", event)) {
        mark(filler, "filler");
        const own = JSON.parse(filler.dataset.roles ?? "[]").filter(([of]) => events.includes(of));
        if (own.length) filler.dataset.role = [...new Set(own.map(([, role]) => role))].join(", ");
      }
    }
    for (const change of listed(element, "data-change")) {
      for (const each of [element, ...holding(article, "data-changes", change)]) mark(each, "lit");
    }
    if (element.closest(".text")) reveal(article.querySelector("aside"));
  }

  // Scroll the side list alone: the page must not move under the pointer.
  function reveal(aside) {
    const card = aside.querySelector(".lit")?.getBoundingClientRect();
    if (!card) return;
    const view = aside.getBoundingClientRect();
    if (card.top < view.top || card.bottom > view.bottom) aside.scrollTop += card.top - view.top - 8;
  }

  function goToCard(mention) {
    const [key] = listed(mention, "data-mentions");
    holding(mention.closest("article"), "data-mention", key)[0].focus();
  }

  function followChain(mention, step) {
    const [event, position] = listed(mention, "data-mentions")[0].split(".");
    const key = `${event}.${Number(position) + step}`;
    holding(mention.closest("article"), "data-mentions", key)[0]?.focus();
  }

  // Hide the events that the filters leave out, and the documents that then have nothing to show.
  function filter(entries) {
    const wanted = finder.read();
    let events = 0;
    for (const entry of entries) {
      const { article, cards, button } = entry;
      entry.text ??= finder.plain(`${entry.name} ${article.querySelector(".text").textContent}`);
      const kept = cards.filter(({ dataset }) => wanted.covers(dataset.subtype) && wanted.trusts(dataset.score));
      const isShown = wanted.finds(entry.text) && (kept.length > 0 || !wanted.key);
      article.hidden = button.parentElement.hidden = !isShown;
      button.lastChild.textContent = kept.length;
      if (!isShown) continue;
      events += kept.length;
      if (entry.key !== wanted.key) showOnly(article, cards, kept, wanted);
      entry.key = wanted.key;
    }
    const documents = entries.filter(({ article }) => !article.hidden).length;
    finder.tell(`${finder.counted(events, "event")} in ${finder.share(documents, entries.length, "document")}`);
  }

  function showOnly(article, cards, kept, wanted) {
    const numbers = new Set(kept.map((card) => card.dataset.events));
    for (const card of cards) card.hidden = !numbers.has(card.dataset.events);
    for (const list of article.querySelectorAll("aside > ol")) {
      list.previousElementSibling.hidden = !list.querySelector(".card:not([hidden])");
    }
    for (const fact of article.querySelectorAll("dd [data-score]")) {
      fact.classList.toggle("doubtful", !wanted.trusts(fact.dataset.score));
    }
    for (const words of article.querySelectorAll(".text [data-events]")) {
      const isOff = !listed(words, "data-events").some((number) => numbers.has(number));
      words.classList.toggle("off", isOff);
      if (words.dataset.mentions) words.tabIndex = isOff ? -1 : 0;
    }
  }

  document.addEventListener("DOMContentLoaded", () => {
    const entries = [...document.querySelectorAll("article")].map((article) => {
      const title = article.querySelector("h1");
      const button = finder.addDocument(title.textContent, () => {
        title.tabIndex = -1;
        title.focus({ preventScroll: true });
        article.scrollIntoView();
      });
      const cards = [...article.querySelectorAll(".card[data-events]")];
      return { article, cards, button, name: title.textContent, key: "" };
    });
    finder.start(entries.flatMap(({ cards }) => cards.map((card) => card.dataset.subtype)), () => filter(entries));
  });
  document.addEventListener("mouseover", (e) => {
    light(subject(e.target) ?? subject(document.activeElement));
  });
  document.addEventListener("focusin", (e) => light(subject(e.target)));
  document.addEventListener("focusout", () => light(null));
  document.addEventListener("change", (e) => {
    e.target.closest("article")?.querySelector("aside").scrollTo(0, 0);
  });
  document.addEventListener("click", (e) => {
    const button = e.target.closest("article button");
    if (!button) return;
    const article = button.closest("article");
    if (button.dataset.mention) {
      holding(article, "data-mentions", button.dataset.mention)[0].focus();
    } else {
      const change = button.closest("[data-change]").dataset.change;
      holding(article, "data-changes", change)[0].scrollIntoView({ block: "nearest" });
    }
  });
  document.addEventListener("keydown", (e) => {
    if (e.key === "Escape") return light(null);
    if (!e.target.dataset.mentions || e.altKey || e.ctrlKey || e.metaKey) return;
    if (e.key === "Enter" || e.key === " ") goToCard(e.target);
    else if (e.key === "ArrowRight") followChain(e.target, 1);
    else if (e.key === "ArrowLeft") followChain(e.target, -1);
    else return;
    e.preventDefault();
  });
})();
