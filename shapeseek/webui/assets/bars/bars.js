export default function ({ data, parentElement: root, setTriggerValue }) {
  const most = Math.max(1, ...data.bars.map(([, count]) => count));
  const bars = data.bars.map(([name, count], index) =>
    element(
      "button",
      {
        ariaPressed: index === data.current,
        style: `--share: ${(100 * count) / most}%`,
        onclick: () => setTriggerValue("picked", `${index}`),
      },
      element("span", {}, name),
      element("b", {}, count.toLocaleString("en")),
    ),
  );
  root.querySelector(".bars").replaceChildren(...bars);
}
