# Sourced by the other scripts. Moves to the checkout and puts its own Node 22, Pi and linters on PATH.

cd "$(dirname "$0")/.." || exit
if [ ! -x node_modules/.bin/pi ] || [ package-lock.json -nt node_modules/.package-lock.json ]; then
	npm ci --include=dev --loglevel=error
fi
PATH="$PWD/node_modules/.bin:$PATH"
