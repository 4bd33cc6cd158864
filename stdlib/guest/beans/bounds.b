// The bounds that the checker works out from a type's parts.

pub interface Eq {}
pub interface Hash {}
pub interface Order extends Eq {}
pub interface Clone {}
pub interface Send {}
pub interface Sync {}
interface Copy {}
