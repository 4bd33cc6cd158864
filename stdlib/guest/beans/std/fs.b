pub fn read(path: string) -> Result<string> {
    let source: File = File.open(path, "r")?
    return File.outcome(path, native.disk_read(source.file, 0x7fff_ffff_ffff_ffff))
}

pub fn write(path: string, text: string) -> Result<int> { return File.outcome(path, native.path_write(path, text, false)) }
pub fn append(path: string, text: string) -> Result<int> { return File.outcome(path, native.path_write(path, text, true)) }

pub fn read_bytes(path: string) -> Result<Bytes> { return ok(Bytes.from(read(path)?)) }
pub fn write_bytes(path: string, bytes: Bytes) -> Result<int> { return write(path, bytes.to_string()) }
pub fn append_bytes(path: string, bytes: Bytes) -> Result<int> { return append(path, bytes.to_string()) }

pub fn copy(from: string, to: string) -> Result<int> {
    let source: File = File.open(from, "r")?
    // A directory opens, and fails only when it is read: that must come before the target is emptied.
    if native.path_is_directory(from) { source.read(1)? }
    return File.outcome(to, native.disk_copy(source.file, to))
}
