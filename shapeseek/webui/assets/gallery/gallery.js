export default function ({ data, parentElement: root, setTriggerValue }) {
  const cards = data.cards.map((card) =>
    element(
      "button",
      {
        className: card.id === data.current ? "card current" : "card",
        title: `${card.title}\n${card.subtitle}`,
        onclick: () => setTriggerValue("picked", card.id),
      },
      element("span", { className: "picture" }, element("img", { src: card.image, alt: "" })),
      element("span", { className: "words" }, element("b", {}, card.title), element("small", {}, card.subtitle)),
      element("span", { className: "badge" }, card.badge),
    ),
  );
  const gallery = root.querySelector(".gallery");
  gallery.dataset.layout = data.layout;
  gallery.replaceChildren(...cards);
}
