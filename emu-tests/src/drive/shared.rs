//! A drive that can be looked at through a shared reference, although looking makes it catch up.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Drive;

pub struct SharedDrive(Box<Mutex<Drive>>);

impl SharedDrive {
    pub fn new(drive: Drive) -> Self {
        Self(Box::new(Mutex::new(drive)))
    }

    pub fn get(&self) -> MutexGuard<'_, Drive> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    pub fn get_mut(&mut self) -> &mut Drive {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Clone for SharedDrive {
    fn clone(&self) -> Self {
        Self::new(self.get().clone())
    }
}
