# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from pathlib import Path
from typing import Any

from ansible.plugins.action import ActionBase


class ActionModule(ActionBase):
    _supports_check_mode = False

    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        folder = Path(__file__).parents[1] / "module_utils"
        sources = {str(path.relative_to(folder)): path.read_text(encoding="utf-8") for path in folder.glob("*/**/*.py")}
        result = self._execute_module(module_args={**self._task.args, "sources": sources}, task_vars=task_vars)
        self._remove_tmp_path(self._connection._shell.tmpdir)
        return dict(result)
