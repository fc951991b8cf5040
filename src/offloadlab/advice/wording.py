"""The condition and the fix for the wasted copies of one array."""

import numpy as np

from offloadlab.advice.grouping import NONE, Numbers, is_first, labels, pick, repeats, where
from offloadlab.advice.source import Source, listed, times
from offloadlab.advice.waste import FIXED_BY_ARRAY, UNUSED_UPLOADS, Doubt, Fault, Waste

# More places than this are summed up, not listed.
LISTED_PLACES = 4
NO_LIBRARY = "no library, such as cuBLAS or MPI, uses {} on the device"
NO_STORED_POINTER = "no kernel reaches {} through a device address that the program stored"


class Wording:
    """`copies` are one finding's places in the history. Its first array speaks for the others."""

    def __init__(self, waste: Waste, copies: Numbers) -> None:
        self.waste, self.history = waste, waste.history
        h = self.history
        self.arrays = int((~repeats(h.array[copies])).sum())
        self.doubt = Doubt(int(np.bitwise_or.reduce(waste.doubt[copies])))
        self.fault = Fault(waste.fault[copies[0]])
        self.all_copies = copies
        array = h.array[copies[0]]
        self.copies = copies[h.array[copies] == array]
        self.span = where(h.array == array)
        self.first, self.last = int(self.span[0]), int(self.span[-1])
        self.row = h.row[copies[0]]
        self.source = Source(h.events, h.file[copies[0]], self.row)
        self.name = self.source.name(self.row)
        renamed = self.span[1:][h.renamed[self.span[1:]]]
        named = h.row[np.concatenate([copies[:1], renamed - 1, renamed])]
        named = named[is_first(labels(h.events.name[named]))]
        self.names = [self.source.name(row) for row in named[:LISTED_PLACES]]

    def condition(self) -> str | None:
        doubt, name = self.doubt, self.name
        clauses = []
        if Doubt.KERNEL_READS in doubt:
            kernel = self._at("the kernel at {}", self.first, "its first kernel")
            clauses.append(f"{kernel} sets all of {name} that is read later")
        if Doubt.HOST_USES in doubt and len(self.names) > 1:
            clauses.append("the host makes no use of the downloads that go back up")
        elif Doubt.HOST_USES in doubt:
            clauses.append(f"the host doesn't use {name} {self._while_stale()}")
        elif Doubt.HOST_CHANGES in doubt:
            clauses.append(f"the host doesn't change {name} {self._since_previous()}")
        if Doubt.KERNEL_CHANGES in doubt:
            clauses.append(f"no kernel writes to {name} {self._since_previous()}")
        if Doubt.LIBRARY_USES in doubt:
            clauses.append(NO_LIBRARY.format(name))
        if Doubt.STORED_POINTER in doubt:
            clauses.append(NO_STORED_POINTER.format(name))
        if Doubt.OTHER_ARRAY in doubt:
            clauses.append(self._same_array())
        if Doubt.REST_OF_RUN in doubt:
            clauses.append("the same holds in the part of the run that the trace lacks")
        return "if " + ", and ".join(clauses) if clauses else None

    def advice(self) -> str:
        fix = {
            Fault.UNREAD_UPLOAD: self._drop_upload,
            Fault.UNPASSED_UPLOAD: self._drop_maps,
            Fault.UNCHANGED_DOWNLOAD: self._drop_download,
            Fault.REPEATED_DOWNLOAD: self._download_once,
        }.get(self.fault, self._keep_on_device)()
        others = f" This stands for {self.arrays:,} arrays or sections, of all ranks and devices."
        return fix + (others if self.arrays > 1 else "")

    def _drop_upload(self) -> str:
        alloc, download = (self.source.clause(way, self.row) for way in ("alloc", "from"))
        fix = f"Write {alloc} there, or {download} if a kernel's result must come back."
        if self.history.is_update[self.copies].all():
            fix = "Remove that update."
        if Doubt.HOST_CHANGES in self.doubt:
            fix += " The download that follows must go too."
        return f"No kernel runs while the device holds what is uploaded{self._sites()}. {fix}"

    def _drop_maps(self) -> str:
        return (
            f"No kernel mentions {self.name}, which is uploaded{self._sites()}. "
            "Remove it from every map and update."
        )

    def _drop_download(self) -> str:
        clause = self.source.clause("to", self.row)
        fix = f"Map it with {clause} alone."
        if self.history.is_update[self.copies].all():
            fix = "Remove that update."
        elif Doubt.HOST_CHANGES in self.doubt:
            fix += f" For an `exit data`, write {self.source.directive('exit', self.row)}."
        return f"Every download of {self.name}{self._sites()} brings back what was uploaded. {fix}"

    def _download_once(self) -> str:
        return (
            f"The download of {self.name}{self._sites()} repeats the one before it. "
            f"Download it once, with {self.source.directive('download', self.row)} "
            "after the kernel that computes it."
        )

    def _keep_on_device(self) -> str:
        h, name = self.history, self.name
        again = times(int(h.upload[self.all_copies].sum()) or len(self.all_copies))
        seen = {
            Fault.REPEATED_UPLOAD: f"An upload of {name} is repeated {again}{self._sites()}.",
            Fault.ROUND_TRIP: f"After a download, {name} goes back up {again}.",
            Fault.DEVICE_ONLY: f"Only kernels seem to need {name}.",
        }[self.fault]
        # A wasted download is followed by the upload that returns it.
        returned = np.minimum(self.copies + h.download[self.copies], self.last)
        return f"{seen} {self._residency() if h.maps[returned].any() else self._fewer_updates()}"

    def _fewer_updates(self) -> str:
        h = self.history
        needed = self.waste.fault[self.span] == Fault.NEEDED
        if np.isin(h.site[self.span[needed]], h.site[self.copies]).any():
            return "Move that update out of the loop, so that it runs only the first time."
        return f"The device has it already: remove the update{self._sites()}."

    def _residency(self) -> str:
        """An outer mapping silences every map clause, so the copies that stay become updates."""
        h, source = self.history, self.source
        if len(self.names) > 1:
            return (
                f"Keep it on the device: put {source.directive('enter', self.row)} where each such "
                f"array is made, and {source.directive('exit', self.row)} where it is freed. Its "
                f"maps then copy nothing, so {self._updates_anywhere()}."
            )
        gone = (self.waste.fault[self.span] != Fault.NEEDED) & (self.waste.doubt[self.span] == 0)
        gone[self.copies - self.first] = True
        gone |= self.fault == Fault.DEVICE_ONLY
        kept, removed = self.span[~gone], self.span[gone]

        def folds(end: int) -> bool:
            alone = kept[h.site[kept] == h.site[end]].tolist() == [end]
            return alone and not h.is_update[end]

        up = h.maps[self.first] and folds(self.first)
        down = h.download[self.last] and folds(self.last)
        enter = source.directive("enter with contents" if up else "enter", h.row[self.first])
        leave = source.directive("exit with contents" if down else "exit", h.row[self.last])
        sentences = [
            f"Keep it on the device: put {enter} just before {self._start()}, "
            f"and {leave} just after "
            f"{self._at('the region at {} last runs', self.last, 'its last map')}. "
            "The host must not free it in between."
        ]
        kept = kept[~((kept == self.first) & up | (kept == self.last) & down)]
        if len(kept):
            sentences.append(f"Its maps then copy nothing, so {self._updates(kept, removed)}.")
        if Doubt.KERNEL_READS in self.doubt:
            sentences.append(f"This takes the place of any other advice on {self.name}.")
        if len(updates := removed[h.is_update[removed]]):
            sentences.append(f"Remove its other updates{self._sites(updates)}.")
        return " ".join(sentences)

    def _start(self) -> str:
        """A download's own line may be where its region ends, which is too late."""
        h, events = self.history, self.history.events
        place = self._at("{}", self.first)
        if h.download[self.first]:
            rows = [row for row in (h.alloc[self.first], h.launch[self.first]) if row != NONE]
            places = (self.source.place(events.file[row], events.line[row]) for row in rows)
            place = next(filter(None, places), "")
        return f"{place} first runs" if place else "its first map"

    def _updates(self, kept: Numbers, removed: Numbers) -> str:
        h, directive = self.history, self.source.directive
        sites = self._distinct(kept)
        if len(sites) > LISTED_PLACES or (h.line[sites] == NONE).any():
            return self._updates_anywhere()
        steps = []
        for copy in sites:
            if h.upload[copy]:
                step = directive("upload", h.row[copy]) + self._at(" before {}", copy)
                when = f" whenever {self._upload_needed()}"
            else:
                step = directive("download", h.row[copy])
                step += self._at(" after the region at {}", copy)
                when = " whenever the host is about to use it"
            steps.append(step + (when if (h.site[removed] == h.site[copy]).any() else ""))
        return "put " + ", and ".join(steps)

    def _updates_anywhere(self) -> str:
        upload, download = (self.source.directive(way, self.row) for way in ("upload", "download"))
        return (
            f"put {upload} wherever {self._upload_needed()}, and "
            f"{download} wherever the host is about to use it"
        )

    def _upload_needed(self) -> str:
        h, later = self.history, self.span[1:]
        stays = (self.waste.fault[later] == Fault.NEEDED) | (self.waste.doubt[later] != 0)
        resets = h.upload[later] & stays & ~h.differs[later] & ~np.isin(later, self.copies)
        return "the host has set it" + (" or a kernel's writes must be undone" * bool(resets.any()))

    def _while_stale(self) -> str:
        """From each download that goes, until the next one that stays."""
        h = self.history
        if self.fault == Fault.DEVICE_ONLY:
            first = self.span[h.download[self.span]][0]
            return self._at("after {}", first, "after its first kernel")
        downloads = self.all_copies[h.download[self.all_copies]]
        until = self.waste.refreshed_at[downloads]
        # No host code runs between the upload and the download of one kernel's `tofrom`.
        until = np.where((until == downloads + 2) & h.around_kernel[until], until - 1, until)
        return self._windows(downloads, until, "between its first download and its last")

    def _since_previous(self) -> str:
        copies = self.all_copies
        if self.fault in UNUSED_UPLOADS:
            return "before it is downloaded"
        if self.fault in FIXED_BY_ARRAY:
            copies = copies[self.history.upload[copies]]
        copies = copies[self.history.continues[copies]]
        return self._windows(copies - 1, copies, "between those copies")

    def _windows(self, starts: Numbers, ends: Numbers, otherwise: str) -> str:
        h = self.history
        distinct = is_first(labels(h.site[starts], pick(h.site, ends)))
        starts, ends = starts[distinct], ends[distinct]
        lines = np.concatenate([h.line[starts], h.line[ends[ends != NONE]]])
        if len(starts) > LISTED_PLACES or (lines == NONE).any():
            return "after its first download" if (ends == NONE).any() else otherwise
        return listed(list(dict.fromkeys(map(self._window, starts, ends))), "or")

    def _window(self, start: int, end: int) -> str:
        h = self.history
        if end == NONE:
            return self._at("after {} last runs", start)
        if not h.file[start] == h.file[end] == self.source.file:
            return self._at("between {}", start) + self._at(" and {}", end)
        if h.line[start] == h.line[end] and not (h.upload[start] and h.download[end]):
            return self._at("between one run of {} and the next", start)
        if h.line[start] == h.line[end]:
            return self._at("inside the region at {}", start)
        if h.line[start] > h.line[end]:
            return self._at("between {}", start) + self._at(" and the next run of {}", end)
        return f"between lines {h.line[start]} and {h.line[end]}"

    def _same_array(self) -> str:
        if len(self.names) > 1:
            return f"{listed(self.names)} are names for memory that stays allocated"
        return f"{self.name} is the same array each time"

    def _distinct(self, copies: Numbers) -> Numbers:
        return copies[is_first(labels(self.history.site[copies]))]

    def _sites(self, copies: Numbers | None = None) -> str:
        sites = self._distinct(self.copies if copies is None else copies)
        places = list(dict.fromkeys(self._at("{}", copy) for copy in sites[:LISTED_PLACES]))
        more = ["elsewhere"] if len(sites) > LISTED_PLACES else []
        return f" at {listed(places + more)}" if all(places) else ""

    def _at(self, template: str, copy: int, unknown: str = "") -> str:
        place = self.source.place(self.history.file[copy], self.history.line[copy])
        return template.format(place) if place else unknown
