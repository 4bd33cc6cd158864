pub unique class File {
    file: Resource
    path: string

    fn init(path: string, mode: string) {
        self.path = path
        self.file = native.disk_open(path, mode)
    }

    pub static fn open(path: string, mode: string) -> Result<File> { return File.outcome(path, new File(path, mode)) }
    pub static fn exists(path: string) -> bool { return native.path_exists(path) }
    pub static fn size(path: string) -> Result<int> { return File.outcome(path, native.path_size(path)) }
    pub static fn remove(path: string) -> Result<bool> { return File.outcome(path, native.path_remove(path)) }
    pub static fn rename(from: string, to: string) -> Result<bool> { return File.outcome(from, native.path_rename(from, to)) }

    pub fn read(count: int) -> Result<Bytes> {
        return File.outcome(self.path, Bytes.from(native.disk_read(self.file, count)))
    }

    pub fn read_at(position: int, count: int) -> Result<Bytes> {
        return File.outcome(self.path, Bytes.from(native.disk_read_at(self.file, position, count)))
    }

    pub fn write(bytes: Bytes) -> Result<int> {
        return File.outcome(self.path, native.disk_write(self.file, bytes.to_string()))
    }

    pub fn write_at(position: int, bytes: Bytes) -> Result<int> {
        return File.outcome(self.path, native.disk_write_at(self.file, position, bytes.to_string()))
    }

    pub fn size() -> Result<int> { return File.outcome(self.path, native.disk_size(self.file)) }
    pub fn truncate(size: int) -> Result<bool> { return File.outcome(self.path, native.disk_truncate(self.file, size)) }
    pub fn sync() -> Result<bool> { return File.outcome(self.path, native.disk_sync(self.file)) }
    pub fn close() -> Result<bool> { return File.outcome(self.path, native.disk_close(self.file)) }

    pub fn seek(position: int) -> int { return self.seek_from(0, position) }
    pub fn tell() -> int { return self.seek_from(1, 0) }
    pub fn seek_from_end(distance: int) -> int { return self.seek_from(2, -distance) }

    fn seek_from(origin: int, offset: int) -> int {
        let position: int = native.disk_seek(self.file, origin, offset)
        if native.failed() { native.panic("{self.path}: {native.failure_text()}") }
        return position
    }

    // Goes straight after a native that can fail.
    static fn outcome<T>(path: string, move value: T) -> Result<T> {
        if native.failed() { return err("{path}: {native.failure_text()}", native.file_error_kind()) }
        return ok(move value)
    }
}
