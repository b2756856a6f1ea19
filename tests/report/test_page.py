import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support import bundled, picks_table, played, random_brackets, results_file, run, table

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
HOSTILE = "<script>document.title='ran'</script>"

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")


def chromium(extra_html, *flags):
    """Open the report, with something added to its end."""
    page = Path("probe.html").absolute()
    page.write_bytes(Path("report.html").read_bytes() + extra_html.encode())
    as_root = ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [CHROMIUM, *OFFLINE.split(), *as_root, f"--user-data-dir={page.parent}/profile"]
    done = subprocess.run(
        [*command, *flags, page.as_uri()], capture_output=True, timeout=120, check=True
    )
    return done.stdout.decode()


def evaluated(script, *flags):
    probe = f"<script>document.body.dataset.found = JSON.stringify((() => {{{script}}})())</script>"
    dom = chromium(probe, "--dump-dom", *flags)
    return json.loads(html.unescape(re.search(r'data-found="([^"]*)"', dom)[1]))


def test_the_pool_page_is_self_contained_sorts_and_fits_a_phone():
    field = played(bundled(), 20)
    picks_table(field, random_brackets(field, 9)).replace("p1", HOSTILE).to_csv(
        "p.csv", index=False
    )
    live = "men-2026", "--results", results_file(field)
    run("report", *live, "--brackets", "p.csv", "--me", "p2", "-o", "report.html")
    assert not re.search(r"https?:|src=|url\(", Path("report.html").read_text(encoding="utf-8"))
    found = evaluated(
        """
        const all = query => [...document.querySelectorAll(query)];
        const titles = () => all("#odds tbody tr").map(row => +row.cells[8].dataset.value);
        const before = titles(), button = all("#odds thead button")[8];
        button.click(); button.click();
        return {
            before, after: titles(), title: document.title,
            entries: all("#pool table:first-of-type tbody th").map(cell => cell.innerText.trim()),
            sideways: document.documentElement.scrollWidth - innerWidth,
        };
        """,
        "--window-size=500,900",
    )
    assert found["before"] == pytest.approx(table("simulate", *live).champion.tolist())
    assert found["after"] == sorted(found["before"]) and found["sideways"] <= 0
    assert HOSTILE in found["entries"] and found["title"] == field.title


@pytest.mark.parametrize("paper", ["letter", "A4"])
def test_76_teams_print_on_one_landscape_sheet(paper):
    run("report", "example-76", "-n", 1000, "-o", "report.html")
    only_the_bracket = (
        f"@page {{ size: {paper} landscape }} section:not(.sheet) {{ display: none }}"
    )
    chromium(f"<style>{only_the_bracket}</style>", "--print-to-pdf=page.pdf")
    (width, height), *others = re.findall(
        rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)", Path("page.pdf").read_bytes()
    )
    assert not others and float(width) > float(height)
    assert Path("report.html").read_text(encoding="utf-8").count('<div class="team ') == 76 + 63
