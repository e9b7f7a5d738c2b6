//! What each instruction does, documented or not.

use super::cycles::Carry;
use super::opcodes::Instruction::{self, *};
use super::opcodes::{AddressingMode, with_opcodes};
use super::{IRQ_VECTOR, NMI_VECTOR, Notice, Pins, Processor, Registers, STACK_PAGE, Status};

/// The bits of A that ANE and LXA take as set. They vary between chips; these are the commonest.
const ANE_BITS: u8 = 0xEF;
const LXA_BITS: u8 = 0xEE;

impl<P: Pins> Processor<P> {
    /// Executes one instruction, and gives its opcode.
    #[inline(always)]
    pub fn step(&mut self) -> u8 {
        let code = self.fetch();
        macro_rules! dispatch {
            ($($code:literal $instruction:ident $mode:ident,)*) => {
                match code {
                    $($code => self.execute($instruction, AddressingMode::$mode),)*
                }
            };
        }
        with_opcodes!(dispatch);
        code
    }

    /// The seven cycles in which the processor answers an IRQ or an NMI.
    pub fn interrupt(&mut self, vector: u16) {
        self.idle();
        self.idle();
        self.enter_handler(vector, Status::empty());
    }

    /// The cycles after the opcode's own.
    #[inline(always)]
    pub(super) fn execute(&mut self, instruction: Instruction, mode: AddressingMode) {
        let Registers { accumulator, index_x, index_y, status, .. } = self.registers;
        match instruction {
            BPL | BMI => self.branch(status.contains(Status::NEGATIVE) == (instruction == BMI)),
            BVC | BVS => self.branch(status.contains(Status::OVERFLOW) == (instruction == BVS)),
            BCC | BCS => self.branch(status.contains(Status::CARRY) == (instruction == BCS)),
            BNE | BEQ => self.branch(status.contains(Status::ZERO) == (instruction == BEQ)),
            JMP | JSR | RTS | RTI | BRK | JAM => self.jump(instruction, mode),
            PHA | PHP | PLA | PLP => self.use_stack(instruction),
            STA => self.store(mode, accumulator),
            STX => self.store(mode, index_x),
            STY => self.store(mode, index_y),
            SAX => self.store(mode, accumulator & index_x),
            SHA => self.store_unstably(mode, accumulator & index_x),
            SHX => self.store_unstably(mode, index_x),
            SHY => self.store_unstably(mode, index_y),
            TAS => {
                self.registers.stack_pointer = accumulator & index_x;
                self.store_unstably(mode, accumulator & index_x);
            }
            _ if mode == AddressingMode::Implied => self.use_registers(instruction),
            _ if mode == AddressingMode::Accumulator => {
                self.idle();
                self.registers.accumulator = self.change(instruction, accumulator);
            }
            ASL | LSR | ROL | ROR | INC | DEC | SLO | SRE | RLA | RRA | ISC | DCP => {
                let (address, old) = self.begin_change(mode);
                let new = self.change(instruction, old);
                self.pins.write(address, new);
                // The last six go on as a second instruction would, with the new value as its operand.
                self.use_operand(instruction, new);
            }
            _ => {
                let operand = self.operand(mode);
                self.use_operand(instruction, operand);
            }
        }
    }

    #[inline(always)]
    fn change(&mut self, instruction: Instruction, value: u8) -> u8 {
        let registers = &mut self.registers;
        match instruction {
            ASL | SLO => registers.shift_left(value, false),
            ROL | RLA => registers.shift_left(value, true),
            LSR | SRE => registers.shift_right(value, false),
            ROR | RRA => registers.shift_right(value, true),
            INC | ISC => registers.test(value.wrapping_add(1)),
            _ => registers.test(value.wrapping_sub(1)),
        }
    }

    #[inline(always)]
    fn use_operand(&mut self, instruction: Instruction, value: u8) {
        let registers = &mut self.registers;
        let Registers { accumulator, index_x, index_y, stack_pointer, .. } = *registers;
        match instruction {
            LDA => registers.load(value),
            LDX => registers.index_x = registers.test(value),
            LDY => registers.index_y = registers.test(value),
            LAX => registers.load_both(value),
            ORA | SLO => registers.load(accumulator | value),
            AND | RLA => registers.load(accumulator & value),
            EOR | SRE => registers.load(accumulator ^ value),
            ADC | RRA => registers.add(value),
            SBC | ISC => registers.subtract(value),
            CMP | DCP => _ = registers.compare(accumulator, value),
            CPX => _ = registers.compare(index_x, value),
            CPY => _ = registers.compare(index_y, value),
            SBX => registers.index_x = registers.compare(accumulator & index_x, value),
            BIT => registers.test_bits(value),
            ALR => registers.accumulator = registers.shift_right(accumulator & value, false),
            ARR => registers.mask_and_rotate(value),
            ANC => {
                registers.load(accumulator & value);
                registers.status.set(Status::CARRY, accumulator & value & 0x80 != 0);
            }
            ANE => {
                let bits = if self.pins.was_held() { ANE_BITS & LXA_BITS } else { ANE_BITS };
                registers.load((accumulator | bits) & index_x & value);
            }
            LXA => registers.load_both((accumulator | LXA_BITS) & value),
            LAS => {
                registers.stack_pointer &= value;
                registers.load_both(stack_pointer & value);
            }
            _ => {}
        }
    }

    #[inline(always)]
    fn use_registers(&mut self, instruction: Instruction) {
        self.idle();
        let registers = &mut self.registers;
        let Registers { accumulator, index_x, index_y, stack_pointer, .. } = *registers;
        match instruction {
            TAX => registers.index_x = registers.test(accumulator),
            TAY => registers.index_y = registers.test(accumulator),
            TSX => registers.index_x = registers.test(stack_pointer),
            TXA => registers.load(index_x),
            TYA => registers.load(index_y),
            TXS => registers.stack_pointer = index_x,
            INX => registers.index_x = registers.test(index_x.wrapping_add(1)),
            INY => registers.index_y = registers.test(index_y.wrapping_add(1)),
            DEX => registers.index_x = registers.test(index_x.wrapping_sub(1)),
            DEY => registers.index_y = registers.test(index_y.wrapping_sub(1)),
            CLC | SEC => registers.status.set(Status::CARRY, instruction == SEC),
            CLD | SED => registers.status.set(Status::DECIMAL_MODE, instruction == SED),
            CLV => registers.status.remove(Status::OVERFLOW),
            SEI => registers.status.insert(Status::DISABLE_INTERRUPTS),
            CLI => {
                registers.status.remove(Status::DISABLE_INTERRUPTS);
                self.pins.notice(Notice::MayUnmask);
            }
            _ => {}
        }
    }

    #[inline(always)]
    fn use_stack(&mut self, instruction: Instruction) {
        self.idle();
        match instruction {
            PHA => self.push(self.registers.accumulator),
            PHP => self.push((self.registers.status | Status::BRK | Status::UNUSED).bits()),
            PLA => {
                self.idle_on_stack();
                let value = self.pull();
                self.registers.load(value);
            }
            _ => {
                self.idle_on_stack();
                self.registers.status =
                    (Status::from_bits_retain(self.pull()) | Status::UNUSED) - Status::BRK;
                self.pins.notice(Notice::MayUnmask);
            }
        }
    }

    #[inline(always)]
    fn branch(&mut self, is_taken: bool) {
        let offset = self.fetch().cast_signed();
        if is_taken {
            self.idle();
            let next = self.registers.program_counter;
            let target = next.wrapping_add_signed(offset.into());
            if (next ^ target) > 0xFF {
                self.pins.idle(next & 0xFF00 | target & 0xFF);
            }
            self.registers.program_counter = target;
        }
    }

    #[inline(always)]
    fn jump(&mut self, instruction: Instruction, mode: AddressingMode) {
        self.registers.program_counter = match instruction {
            JMP if mode == AddressingMode::Absolute => self.fetch_word(),
            JMP => {
                let pointer = self.fetch_word();
                self.pointer(pointer)
            }
            JSR => {
                // The opcode or the next byte is there if this address is in the page or just after it.
                if (STACK_PAGE..=STACK_PAGE + 0x100).contains(&self.registers.program_counter) {
                    self.pins.notice(Notice::CallInStack);
                }
                let low = self.fetch();
                self.idle_on_stack();
                self.push_program_counter();
                u16::from_le_bytes([low, self.fetch()])
            }
            RTS => {
                self.idle();
                self.idle_on_stack();
                let last_byte_of_call = u16::from_le_bytes([self.pull(), self.pull()]);
                self.pins.idle(last_byte_of_call);
                last_byte_of_call.wrapping_add(1)
            }
            RTI => {
                self.use_stack(PLP);
                u16::from_le_bytes([self.pull(), self.pull()])
            }
            BRK if self.pins.allows_brk() => {
                self.idle();
                self.registers.program_counter = self.registers.program_counter.wrapping_add(1);
                return self.enter_handler(IRQ_VECTOR, Status::BRK);
            }
            _ => {
                self.pins.notice(if instruction == BRK { Notice::RefusedBrk } else { Notice::Jam });
                self.registers.program_counter.wrapping_sub(1)
            }
        };
    }

    #[inline(always)]
    fn enter_handler(&mut self, vector: u16, mark: Status) {
        self.push_program_counter();
        self.push((self.registers.status | Status::UNUSED | mark).bits());
        self.registers.status.insert(Status::DISABLE_INTERRUPTS);
        let vector = if vector == IRQ_VECTOR && self.pins.nmi_takes_over() { NMI_VECTOR } else { vector };
        self.registers.program_counter = self.pointer(vector);
    }

    /// The value is masked with the page after that of the base address, unless the VIC-II held the processor just
    /// before. It also replaces a page that is carried into.
    #[inline(always)]
    fn store_unstably(&mut self, mode: AddressingMode, value: u8) {
        let (base, index) = self.base_and_index(mode);
        let [low, page] = self.indexed(base, index, Carry::Awaits).to_le_bytes();
        let base_page = (base >> 8) as u8;
        let masked = value & base_page.wrapping_add(1);
        let address = u16::from_le_bytes([low, if page == base_page { page } else { masked }]);
        let stored = if self.pins.was_held() { value } else { masked };
        self.pins.write(address, stored);
    }
}
