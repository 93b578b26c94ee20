from tests.tables import preview_table


def add_rows(admin, rows, name):
    text = f"Sow\tDate\tP4 (ng/mL)\t{name}\n{name}\t2026-03-10\t1.5\t{name}\n{name}2\t2026-03-10\t2\t\n"
    return {"table_import": preview_table(admin, "results", text, source=name, name=name)}
