PYTHON ?= python3
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: setup demo test lint docs vsix e2e test-model bench

# pip compiles what it installs, but not an editable install, and Python may be told not to.
# The parser's tables are kept with the bytecode.
setup: .venv/ready
	@$(BIN)/python -m compileall -q grammar checker engine prompts server logiclang
	@env -u PYTHONDONTWRITEBYTECODE $(BIN)/python -c 'from logic_grammar.tables import lark_parser; lark_parser()'

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@

demo: setup
	$(BIN)/logic solve examples/syllogisms.logic
	$(BIN)/logic solve examples/garden.txt
	$(BIN)/logic-check --strict examples

test: setup
	$(BIN)/pytest --quiet --numprocesses auto --dist worksteal

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: setup
	$(BIN)/python docs/make_diagnostics.py
	$(BIN)/python vscode-extension/make_records.py

vscode-extension/node_modules/ready: vscode-extension/package.json vscode-extension/package-lock.json
	cd vscode-extension && npm ci --no-audit --no-fund
	touch $@

vsix: setup vscode-extension/node_modules/ready
	cd vscode-extension && npm run package

# A browser now and then loses a click or the focus. So a test that fails is shown, and gets one more try in a new editor.
e2e: vsix
	cd vscode-extension && npm run check && npm test
	$(BIN)/pytest --quiet -m e2e || $(BIN)/pytest --quiet -m e2e --last-failed

test-model: setup
	$(BIN)/pytest --quiet -m model -s

bench: setup
	$(BIN)/python -m benchmarks
