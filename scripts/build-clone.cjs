/**
 * Builds a clone when it is installed or packed. A packed copy has this file too, and is built already.
 * It is not the script `prepare`, which npm warns of to everyone who installs the tarball.
 */
const { execSync } = require('node:child_process');
const { existsSync } = require('node:fs');

if (existsSync('binding.gyp')) execSync('npm run build', { stdio: 'inherit' });
