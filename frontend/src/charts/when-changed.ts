/** Makes a gate that does its work the first time, and after that only when one of the inputs is another. */
export function whenChanged(): (inputs: unknown[], work: () => unknown) => void {
  let last: unknown[] | undefined;
  return (inputs, work) => {
    if (last?.length === inputs.length && last.every((input, i) => input === inputs[i])) return;
    last = inputs;
    work();
  };
}
