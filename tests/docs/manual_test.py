"""The manual agrees with the source: its links, names, excerpts, messages and chart."""

import re
import sys

import manual
import tap
from manual import PAGES, ROOT

PROGRAMMING = {"c", "cpp", "fortran", "cmake", "meson", "python"}
TYPED_OR_SHOWN = {"", "console", "cuda", "ini", "json", "sh", "text"}


def sources(*patterns):
    paths = [path for pattern in patterns for path in sorted(ROOT.glob(pattern))]
    return [path.read_text(errors="replace") for path in paths if path.is_file()]


def rows(page, first):
    """The cells of each table row whose first cell starts so."""
    lines = manual.prose(ROOT / "docs" / page).splitlines()
    return [re.split(r" \| ", line[2:-2]) for line in lines if line.startswith(f"| {first}")]


def spans(text):
    return re.findall(r"`([^`]+)`", text)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", manual.prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    return re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]*`", "", manual.prose(page)))


def words(*patterns):
    return set(re.findall(r"\w+", "\n".join(sources(*patterns))))


class Pages(tap.Case):
    def test_links_and_anchors_lead_somewhere(self):
        broken = []
        for page in PAGES:
            for link in [link for link in links(page) if "://" not in link]:
                path, _, anchor = link.partition("#")
                target = page.parent / path if path else page
                if not target.exists() or (anchor and anchor not in anchors(target)):
                    broken.append(f"{page.name}: {link}")
        self.assertEqual(broken, [])

    def test_the_readme_lists_every_page(self):
        pages = {str(page.relative_to(ROOT)) for page in PAGES} - {"README.md"}
        self.assertEqual(pages - set(links(ROOT / "README.md")), set())

    def test_no_code_is_shown_that_nothing_builds(self):
        for page in PAGES:
            console = "".join(block.text for block in manual.blocks(page) if block.language == "console")
            for block in manual.blocks(page):
                self.assertIn(block.language, PROGRAMMING | TYPED_OR_SHOWN, block.place)
                self.assertLessEqual(block.settings.keys(), {"file", "from", "needs"}, block.place)
                if "from" in block.settings:
                    self.assertIn(block.text, (ROOT / block.settings["from"]).read_text(), block.place)
                elif block.language in PROGRAMMING:
                    self.assertIn("file", block.settings, f"{block.place} needs file= or from=")
                    self.assertTrue(console, f"{block.place} needs a console block that builds it")

    def test_shell_blocks_parse(self):
        for block in [block for page in PAGES for block in manual.blocks(page) if block.language == "sh"]:
            self.call("bash", "-n", "-c", block.text, block.place)

    def test_every_name_exists(self):
        known = words("include/**/*", "src/**/*", "tools/**/*", "packaging/**/*")
        for page in PAGES:
            if page.name != "CHANGELOG.md":
                named = set(re.findall(r"\b(?:gpushim|GPUSHIM)_\w*[^\W_]\b", manual.prose(page)))
                self.assertEqual(named - known, set(), page.name)

    def test_every_environment_variable_is_described(self):
        read = set(re.findall(r'\("(GPUSHIM_[A-Z_]+)"[,)]', "\n".join(sources("src/**/*.[ch]pp"))))
        self.assertIn("GPUSHIM_BACKEND", read)
        self.assertEqual(read - {name for row in rows("devices.md", "`GPUSHIM_") for name in spans(row[0])}, set())

    def test_the_chart_shows_the_figures_of_the_readme(self):
        self.call(sys.executable, ROOT / "tools/chart.py", "--check")


class Api(tap.Case):
    HEADERS = "\n".join(sources("include/gpushim/*.h"))
    FUNCTIONS = rows("api.md", "`gpushim_")

    def test_it_has_every_function_once(self):
        declared = re.findall(r"^GPUSHIM_API [^(]*\b(gpushim_\w+)\(", self.HEADERS, re.MULTILINE)
        self.assertCountEqual([name for row in self.FUNCTIONS for name in spans(row[0])], declared)

    def test_it_has_every_status_with_its_number(self):
        declared = re.findall(r"^ +(GPUSHIM_OK|GPUSHIM_ERROR_\w+) = (\d+)", self.HEADERS, re.MULTILINE)
        self.assertEqual([(spans(row[0])[0], row[1]) for row in rows("api.md", "`GPUSHIM_")], declared)

    def test_the_cpp_spellings_exist_and_none_is_missing(self):
        known = words("include/gpushim/cpp/*")
        for c, cpp, _ in self.FUNCTIONS:
            self.assertLessEqual({word for span in spans(cpp) for word in re.findall(r"\w+", span)}, known, c)
            if cpp == "–":
                self.assertEqual(known & set(spans(c)), set(), "C++ wraps this now")

    def test_the_fortran_spellings_exist(self):
        text = re.sub(r"&\n", "", "\n".join(sources("src/fortran/*.f90*")))
        declared = " ".join(re.findall(r"^ *(?:type, .*public|public|procedure.*|generic) :: (.*)", text, re.MULTILINE))
        for c, _, fortran in self.FUNCTIONS:
            spelled = spans(c if fortran == "the same" else fortran)
            named = {re.match(r"(?:\w+%)?(\w+)", span)[1] for span in spelled}
            self.assertLessEqual(named, set(re.findall(r"\w+", declared)), c)


class Troubleshooting(tap.Case):
    def test_every_quoted_message_is_in_the_source(self):
        # A message may be split over several string literals.
        joint = re.compile(r'"(?:,?\s*|\s*// &\s*)"')
        files = [joint.sub("", text) for text in sources("src/**/*", "tools/**/*", "include/**/*", "packaging/**/*")]
        messages = [message for row in rows("troubleshooting.md", "`") for message in spans(row[0])]
        self.assertGreater(len(messages), 50)
        lost = [m for m in messages if not any(all(piece in text for piece in manual.pieces(m)) for text in files)]
        self.assertEqual(lost, [])


if __name__ == "__main__":
    tap.main()
