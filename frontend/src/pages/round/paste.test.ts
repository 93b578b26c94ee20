import fc from "fast-check";
import { expect, test } from "vitest";
import { layOut, pasteInto, readBlock, unitAmong } from "./paste";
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
  expect(laid("A1\t1\t2\t3\t12.30").fits).toBe(false);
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
