"""Decides each case's outcome for one target, so that it does not depend on the case's neighbours."""

import contextlib
import threading
import time
from collections.abc import Sequence

import msgspec

from skillgauge.client.errors import ServerFault
from skillgauge.publisher.control import CONTROL
from skillgauge.publisher.stage import today
from skillgauge.report.model import PROFILES, Outcome, TargetInfo
from skillgauge.suite import probes
from skillgauge.suite.applicability import require_set_up, require_stage
from skillgauge.suite.attempt import Attempt, attempt, result_of
from skillgauge.suite.bench import Bench
from skillgauge.suite.case import Case, NotApplicable, Untested
from skillgauge.suite.launch import Launch
from skillgauge.suite.launcher import Launcher
from skillgauge.suite.target import Target
from skillgauge_runtime.errors import InputError


class Runner:
    """`run` may be called from several threads, if the target runs in parallel."""

    def __init__(self, target: Target, cases: Sequence[Case], *, stress: bool = False) -> None:
        self.target = target
        self.obstacle = ""  # Why no further case can run.
        self._stress = stress
        self._launcher = Launcher(target, cases)
        self._probing = threading.RLock()
        self._probed: dict[str, Attempt] = {}
        self._greeted = False
        self._server: dict[str, str] = {}
        self._dead: Attempt | None = None  # The control skill's failure, if it does not work.
        self._usual_log: list[str] = []
        self._static = False

    def run(self, case: Case) -> Attempt:
        try:
            require_set_up(case, self.target, stress=self._stress)
            self._greet()
            self._require_features(case)
            if case.site and self._dead:
                return self._failed_as_the_control(case, self._dead)
            final = self._confirmed(case)
        except (NotApplicable, Untested, InputError, OSError) as ended:
            return Attempt(result_of(case, self.target.name, ended))
        if final.result.outcome is Outcome.FAIL and not self.target.launched and not self._recovers():
            self.obstacle = f"the server has not worked since the case {case.id}. Restart it"
        return final

    @property
    def control_fails(self) -> bool:
        return self._dead is not None

    def info(self) -> TargetInfo:
        profiles = set(self.target.claims)
        with contextlib.suppress(InputError, OSError):
            self._greet()
            if "skills" in profiles and self._has_memory():
                profiles.add("memory")
        return describe(self.target, profiles, **self._server)

    def close(self) -> None:
        self._launcher.close()

    def _greet(self) -> None:
        """One look at the server before any case, so that a dead one costs one timeout and one message."""
        if not self._greeted:
            with self._probing:
                if not self._greeted:
                    try:
                        self._first_look()
                    except (InputError, OSError) as error:
                        self.obstacle = str(error)
                    self._greeted = True
        if self.obstacle:
            raise InputError(self.obstacle)

    def _first_look(self) -> None:
        launcher, probe = self._launcher, probes.control
        shared = launcher.can_share(probe)
        with launcher.shared(probe) if shared else launcher.own(probe, today()) as launch:
            try:
                session = launch.session()
            except ServerFault as fault:
                log = launch.server.stderr().strip()
                raise InputError(f"{fault}\nIts stderr ends:\n{log}" if log else str(fault)) from None
            named = launch.server.redactor.value(session.server_info)
            self._server = {f"server_{key}": str(named.get(key, ""))[:200] for key in ("name", "version")}
            self._server["revision"] = session.revision
            if self.target.origins == "none":
                return
            bench = Bench(probe, None, self.target, launch)
            first = attempt(bench)
            if first.result.outcome is not Outcome.PASS:
                self._dead = first
            elif self.target.origins == "tied":
                launcher.tied, self._static = probes.tied_stage(bench)
                launch.stage = launcher.tied
            self._usual_log = launch.diagnostics()
        if first.broke:
            launcher.spoil(probe, launch)

    def _require_features(self, case: Case) -> None:
        if case.profile == "memory" and not self._has_memory():
            raise NotApplicable("a skill beside a valid snapshot has no host.memorySearch")
        if case.mode and not self.target.switches_mode and not self._dead:
            mode = self.target.attestations or ("advisory" if self._holds(probes.advisory) else "enforcing")
            if mode != case.mode:
                raise NotApplicable(f"the server runs in {mode} mode only")

    def _has_memory(self) -> bool:
        return "memory" in self.target.claims or (not self._dead and self._holds(probes.memory))

    def _holds(self, probe: Case) -> bool:
        """A probe that breaks the server counts as a yes, so that the cases go on to show the fault."""
        with self._probing:
            if probe.id not in self._probed:
                self._probed[probe.id] = self._confirmed(probe)
        return self._probed[probe.id].result.outcome is not Outcome.NOT_APPLICABLE

    def _confirmed(self, case: Case) -> Attempt:
        """A failure on a shared launch counts only if it happens again on a fresh one."""
        if not self._launcher.can_share(case):
            return self._alone(case)
        with self._launcher.shared(case) as launch:
            first = self._attempt(case, launch, alone=False)
        if not first.result.went_wrong:
            return first
        if first.broke:
            self._launcher.spoil(case, launch)
        second = self._alone(case)
        if not second.result.went_wrong:
            self._launcher.spoil(case, launch)
        return second

    def _alone(self, case: Case) -> Attempt:
        while True:
            day, site = today(), case.site_for(self.target.seed)
            with self._launcher.own(case, day) as launch:
                final = self._attempt(case, launch, alone=self.target.origins == "launched")
            if not (site and site.dated and today() != day):  # Else midnight passed under its feet.
                return final

    def _attempt(self, case: Case, launch: Launch, *, alone: bool) -> Attempt:
        require_stage(case, launch.stage, static=self._static)
        control = None if self._dead or self.target.origins == "none" else CONTROL
        site = case.site_for(self.target.seed)
        return attempt(Bench(case, site, self.target, launch, control, self._usual_log if alone else None))

    def _failed_as_the_control(self, case: Case, control: Attempt) -> Attempt:
        """Every site has the control skill, so each case would fail in the same way, only slower."""
        own = result_of(case, self.target.name, None)
        identity = {key: getattr(own, key) for key in ("id", "profile", "title", "requirements", "level")}
        return control._replace(result=msgspec.structs.replace(control.result, **identity))

    def _recovers(self) -> bool:
        """Whether a server that we cannot restart still works. If not, later cases would take the blame."""
        deadline = time.monotonic() + self.target.limits.seconds
        while time.monotonic() < deadline:
            with (
                self._launcher.own(probes.control, today()) as launch,
                contextlib.suppress(ServerFault),
            ):
                launch.session()
                if self._dead or self.target.origins == "none":
                    return True
                if not attempt(Bench(probes.control, None, self.target, launch)).result.went_wrong:
                    return True
            time.sleep(0.5)
        return False


def describe(target: Target, profiles: set[str], **server: str) -> TargetInfo:
    ordered = tuple(profile for profile in PROFILES if profile in profiles)
    return TargetInfo(
        name=target.name, setup=target.setup, transport=target.transport, profiles=ordered, **server
    )
