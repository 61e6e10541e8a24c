# Sourced by the other scripts. Moves to the checkout and puts its own Node 22, Pi and linters on PATH.

cd "$(dirname "$0")/.." || exit
if [ ! -x node_modules/.bin/pi ] || [ package-lock.json -nt node_modules/.package-lock.json ]; then
	npm ci --include=dev --loglevel=error
fi
PATH="$PWD/node_modules/.bin:$PATH"

# Puts first on PATH a Python that has the linters and NumPy.
use_python_tools() {
	python_tools=target/lint-venv
	if ! cmp -s scripts/lint-requirements.txt "$python_tools/installed.txt"; then
		python3 -m venv --clear "$python_tools"
		"$python_tools/bin/pip" install --quiet --requirement scripts/lint-requirements.txt
		cp scripts/lint-requirements.txt "$python_tools/installed.txt"
	fi
	PATH="$PWD/$python_tools/bin:$PATH"
}
