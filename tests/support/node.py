"""The TypeScript SDK as its users get it: packed, and installed in a project of their own."""

import fcntl
import shutil
import subprocess

from tests.support import ROOT

SDK = ROOT / "clients/ts"
NPM_INSTALL = ["npm", "install", "--no-package-lock", "--no-audit", "--no-fund", "--loglevel=error"]


def install_sdk(project):
    """Makes a folder into a project in which `import "soma-client"` works, with the SDK's tests."""
    lock_path = ROOT / ".cache/languages/lock"
    lock_path.parent.mkdir(parents=True, exist_ok=True)
    with lock_path.open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        subprocess.run([*NPM_INSTALL, "--ignore-scripts"], cwd=SDK, check=True)
        pack = ["npm", "pack", "--loglevel=error", f"--pack-destination={project}"]
        subprocess.run(pack, cwd=SDK, check=True)
    (project / "package.json").write_text('{"private": true, "type": "module"}')
    [tarball] = project.glob("*.tgz")
    subprocess.run([*NPM_INSTALL, "--prefer-offline", tarball], cwd=project, check=True)
    shutil.copytree(SDK / "test", project, dirs_exist_ok=True)
    return project
