/** Entering events by the row: one button answers for every sow that has no answer yet, or clears them all. */

for (const button of document.querySelectorAll<HTMLElement>("[data-tick]")) {
  button.addEventListener("click", () => {
    const answer = button.dataset.tick;
    for (const sow of document.querySelectorAll('[role="radiogroup"]')) {
      const choices = [...sow.querySelectorAll("input")];
      const isOpen = !choices.some((choice) => choice.checked && choice.value);
      if (isOpen || !answer) for (const choice of choices) choice.checked = choice.value === answer;
    }
  });
}
