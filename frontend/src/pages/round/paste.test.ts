import fc from "fast-check";
import { expect, test } from "vitest";
import { firstRowFor, layOut, pasteInto, readBlock, unitAmong } from "./paste";
import type { Column } from "./sheet";

const SHOWN: Column[] = ["pig", "E2.1", "P4.1", "LH.1", "time"];
const laid = (text: string, from: Column = "pig") => layOut(readBlock(text), SHOWN, from);

test("any block comes back as it was copied", () => {
  const cell = fc.stringMatching(/^[a-z0-9<.,"]{0,5}$/);
  const block = fc.array(fc.array(cell, { minLength: 2, maxLength: 4 }), { minLength: 1 });
  const quoted = (text: string) => (text.includes('"') ? `"${text.replaceAll('"', '""')}"` : text);
  const roundTrip = fc.property(block, fc.constantFrom("\n", "\r\n", "\r"), (rows, end) => {
    expect(readBlock(rows.map((row) => row.map(quoted).join("\t") + end).join(""))).toEqual(rows);
  });
  fc.assert(roundTrip, { seed: 1 });
});

test("a line break inside a cell does not start a row", () => {
  expect(readBlock('Sow\t"P4\nng/mL"\nA1\t3\n')).toEqual([["Sow", "P4 ng/mL"], ["A1", "3"]]);
});

test("without headings it runs rightwards, and clocks go to the time", () => {
  expect(laid("1\t2", "P4.1").columns).toEqual(["P4.1", "LH.1"]);
  expect(laid("A1\t7:30\t20\t1").columns).toEqual(["pig", "time", "E2.1", "P4.1"]);
});

test("a value never runs on into the time", () => {
  expect(laid("A1\t1\t2\t3\t12.30").fault).toBe("tooWide");
});

test("headings decide the columns, the wells and the units", () => {
  const layout = laid("Round of May\t\nDate\tSow\tLH\tProgesterone a (nmol/l)\tP4 b\tP4 mean\n1/5\tA1\t1\t2\t3\t2.5", "LH.1");
  expect(layout.columns).toEqual([undefined, "pig", "LH.1", "P4.1", "P4.2", undefined]);
  expect(layout).toMatchObject({ leftOut: ["Date", "P4 mean"], units: { P4: "nmol/l" }, rows: [{ length: 6 }] });
});

test("the same value in a second unit is no second well", () => {
  expect(laid("Sow\tP4 ng/mL\tP4 nmol/L\nA1\t1\t3.18").columns).toEqual(["pig", "P4.1", undefined]);
});

test("a unit in a column of its own has to be chosen", () => {
  expect(laid("Sow\tP4\tUnit\nA1\t3\tnmol/L").units).toEqual({ P4: "" });
});

test("a pasted unit does not change what values already typed mean", () => {
  const sheet = { settings: { "P4.unit": "ng/mL" }, rows: [{ pig: "A1", "P4.1": "3" }] };
  pasteInto(sheet, 1, laid("Sow\tP4 nmol/L\nB2\t10"), () => ["ng/mL", "nmol/L"]);
  expect(sheet).toEqual({ settings: { "P4.unit": "ng/mL" }, rows: [sheet.rows[0], { pig: "B2", "P4.1": "10 nmol/L" }] });
});

test("a pig called P4 is no heading", () => {
  expect(laid("P4\t12\t1\nP5\t14\t1").rows).toHaveLength(2);
  expect(laid("P3\nP4\nP5").rows).toHaveLength(3);
});

test("an unknown unit chooses none", () => {
  expect(["UG/L", "mg/dL"].map((unit) => unitAmong(["ng/mL", "µg/L"], unit))).toEqual(["µg/L", ""]);
});

test.each(["P4_nmol_L", "p4.nmol.l", "P4 (nmol per L)", "P4 nmol·L-1", "P4 [nmolL]", "P4\n\tnmol/L"])("%j gives its unit", (heading) => {
  const { units, rows } = laid(`Sow\t${heading}\nA1\t3`);
  expect([unitAmong(["ng/mL", "nmol/L"], units.P4 ?? ""), rows]).toEqual(["nmol/L", [["A1", "3"]]]);
});

test("a first row whose value carries a unit is no row of units", () => {
  expect(laid("Sow\tP4\nA1\t3 nmol/L").rows).toHaveLength(1);
});

test("only a replicate is a second well", () => {
  const second = (heading: string) => laid(`Sow\tP4\t${heading}\nA1\t1\t2`).columns[2];
  for (const heading of ["P4", "P4 2", "P4_b", "P4 rep2 (ng/mL)", "P4 duplicate"]) expect(second(heading)).toBe("P4.2");
  for (const heading of ["P4/E2", "P4 pm", "P4 day 2", "P4 OD", "P4 kit", "Progeny"]) expect(second(heading)).toBeUndefined();
  expect(laid("Sow\tP4 OD450\tP4 concentration\nA1\t1\t2").columns).toEqual(["pig", undefined, "P4.1"]);
});

test("a tube's ID is not taken for the sow", () => {
  expect(laid("ID\tSow\tP4\n1\t12\t3").columns).toEqual([undefined, "pig", "P4.1"]);
  expect(laid("ID\tP4\n12\t3").columns).toEqual(["pig", "P4.1"]);
});

test("draws of several days are not pasted into one", () => {
  expect(laid("Date\tSow\tP4\n1/5\tA1\t3\n2/5\tB2\t4").fault).toBe("manyDays");
  expect(laid("Date\tSow\tP4\n1/5 7:30\tA1\t3\n1/5 8:00\tB2\t4\n\tC3\t5").fault).toBeUndefined();
});

test("a block never puts its tags beside other pigs' values", () => {
  const sheet = { settings: {}, rows: [{ pig: "A1", "E2.1": "30" }, { pig: "B2", "E2.1": "5" }] };
  const first = (text: string) => firstRowFor(sheet, 0, laid(text));
  expect(first("Sow\tP4\nB2\t20\nA1\t0.5")).toBe(2);
  expect(["Sow\tP4\na1\t0.5\nB2\t20", "Sow\tE2\nB2\t5\nA1\t30"].map(first)).toEqual([0, 0]);
});
