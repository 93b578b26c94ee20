/** Drawing a camera's region and clock mask. Each is kept as "x,y,width,height" in a field, where it can be typed. */

export function mountBoxes(picture: SVGSVGElement): void {
  const form = picture.closest("form") as HTMLFormElement;
  const field = (name: string) => form.elements.namedItem(name) as HTMLInputElement;
  const { width, height } = picture.viewBox.baseVal;
  let drag: { from: DOMPoint; input: HTMLInputElement; before: string } | undefined;

  function draw(): void {
    for (const shape of picture.querySelectorAll<SVGPathElement>("[data-box]")) {
      const [, x, y, w, h] = /^\s*(\d+)\D+(\d+)\D+(\d+)\D+(\d+)\s*$/.exec(field(shape.dataset.box ?? "").value) ?? [];
      const around = shape.classList.contains("outside") ? `M0 0H${width}V${height}H0Z` : "";
      shape.setAttribute("d", h ? `${around}M${x} ${y}h${w}v${h}h-${w}Z` : "");
    }
  }

  function pointOf({ clientX, clientY }: PointerEvent): DOMPoint {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(picture.getScreenCTM()?.inverse());
    const within = (value: number, most: number) => Math.round(Math.min(Math.max(value, 0), most));
    return new DOMPoint(within(x, width), within(y, height));
  }

  picture.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    const input = field(field("drawing").value);
    drag = { from: pointOf(event), input, before: input.value };
    picture.setPointerCapture(event.pointerId);
  });
  picture.addEventListener("pointermove", (event) => {
    if (!drag) return;
    const [from, to] = [drag.from, pointOf(event)];
    const size = [Math.abs(to.x - from.x), Math.abs(to.y - from.y)];
    // A click that slips must not replace the box.
    const isABox = Math.min(...size) > width / 200;
    drag.input.value = isABox ? [Math.min(from.x, to.x), Math.min(from.y, to.y), ...size].join(",") : drag.before;
    draw();
  });
  picture.addEventListener("lostpointercapture", () => (drag = undefined));
  form.addEventListener("input", draw);
  for (const button of form.querySelectorAll<HTMLElement>("[data-clear]")) {
    button.addEventListener("click", () => {
      field(button.dataset.clear ?? "").value = "";
      draw();
    });
  }
  draw();
}
