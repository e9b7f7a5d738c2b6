; EAPI, the calls through which a program writes to an EasyFlash, for the Am29F040.
; `tests/cartridges/eapi.rs` assembles this into `eapi.bin`.
;
; A program copies it anywhere in RAM, so it uses no address of its own. What must have one, or must be there
; in Ultimax, is copied on to the cartridge's RAM.

BANK_REGISTER = $DE00
CONTROL = $DE02
ULTIMAX = $85           ; with the light on
ROM_16K = $07
RESIDENT = $DF80
STACK = $0100
POINTER = $4B           ; borrowed, and put back
JSR_OPCODE = $20
JMP_OPCODE = $4C
RTS_OPCODE = $60

MAKER = $01
DEVICE = $A4
BANKS = 64
ERASE_SECTOR = $30
PREPARE_ERASE = $80
PROGRAM = $A0
RESET = $F0
TIMED_OUT = $20
ERASED = $FF

; The ways in which the pointer goes from one bank to the next. $D0 takes both chips in turn.
LOW_CHIP_ONLY = $B0
HIGH_CHIP_ONLY = $D4

; Where the parts of the template are once it has been copied.
WRITE = RESIDENT
SET_BANK = RESIDENT + 3 * 2
ADVANCE = RESIDENT + 3 * 10
BEGIN = RESIDENT + 3 * 11
UNLOCK = RESIDENT + 3 * 12
POKE = RESIDENT + 3 * 13
POKED = POKE + 12
POLL = POKE + 20
POLLED = POLL + 1
FETCH = POLL + 4
NEXT = FETCH + 1

bank = $DFF0
slot = $DFF1
way = $DFF2
length = $DFF3          ; three bytes
value = $DFF6
saved_x = $DFF7
saved_y = $DFF8
expected = $DFF9
status = $DFFA
chip = $DFFB            ; $80 or $E0, its page in Ultimax

.segment "CODE"
.proc eapi
    .byte $65, $61, $70, $69, "RPG64 29F040", 0, 0, 0, 0

; EAPIInit.  Out: A = device, X = maker, Y = banks, carry clear.
    php
    sei
    lda POINTER
    pha
    lda POINTER+1
    pha
    lda #RTS_OPCODE
    sta RESIDENT
    .byte JSR_OPCODE, <RESIDENT
@origin:                ; the call leaves this address below the stack pointer
    .byte >RESIDENT
    tsx
    lda STACK,x
    sta POINTER+1
    dex
    lda STACK,x
    sta POINTER
    ldx #@template_end - @template - 1
    ldy #@template_end - @origin - 1
@copy:
    lda (POINTER),y
    sta RESIDENT,x
    dey
    dex
    bpl @copy
    ldx #@poke - @template - 3
@relocate:
    clc
    lda RESIDENT+1,x
    adc POINTER
    sta RESIDENT+1,x
    lda RESIDENT+2,x
    adc POINTER+1
    sta RESIDENT+2,x
    dex
    dex
    dex
    bpl @relocate
    pla
    sta POINTER+1
    pla
    sta POINTER
    lda #0
    sta slot
    jsr SET_BANK
    lda #ROM_16K
    sta CONTROL
    plp
    lda #DEVICE
    ldx #MAKER
    ldy #BANKS
    clc
    rts

@template:
    .byte JMP_OPCODE, <(@write - @origin), >(@write - @origin)
    .byte JMP_OPCODE, <(@erase - @origin), >(@erase - @origin)
    .byte JMP_OPCODE, <(@set_bank - @origin), >(@set_bank - @origin)
    .byte JMP_OPCODE, <(@get_bank - @origin), >(@get_bank - @origin)
    .byte JMP_OPCODE, <(@set_pointer - @origin), >(@set_pointer - @origin)
    .byte JMP_OPCODE, <(@set_length - @origin), >(@set_length - @origin)
    .byte JMP_OPCODE, <(@read_next - @origin), >(@read_next - @origin)
    .byte JMP_OPCODE, <(@write_next - @origin), >(@write_next - @origin)
    .byte JMP_OPCODE, <(@set_slot - @origin), >(@set_slot - @origin)
    .byte JMP_OPCODE, <(@get_slot - @origin), >(@get_slot - @origin)
    .byte JMP_OPCODE, <(@advance - @origin), >(@advance - @origin)
    .byte JMP_OPCODE, <(@begin - @origin), >(@begin - @origin)
    .byte JMP_OPCODE, <(@unlock - @origin), >(@unlock - @origin)

; Writes A to the flash at X and Y.  Destroys X.
@poke:
    stx POKED
    sty POKED+1
    ldx #ULTIMAX
    stx CONTROL
    sta $FFFF           ; POKED
    ldx #ROM_16K
    stx CONTROL
    rts
    lda $FFFF           ; POLL
    rts
    lda $FFFF           ; FETCH
    rts
@template_end:

; Keeps the caller's registers, and finds the chip and the address to poll from X and Y.
@begin:
    sta value
    stx saved_x
    sty saved_y
    stx POLLED
    tya
    and #$BF            ; $E000 is $A000 outside Ultimax
    sta POLLED+1
    ldx #$80
    cmp #$A0
    bcc @found_chip
    ldx #$E0
@found_chip:
    stx chip
    rts

; Writes the two keys that open a command.  Out: X and Y = the address for the command.
@unlock:
    lda chip
    ora #>$0555
    tay
    ldx #<$0555
    lda #$AA
    jsr POKE
    dey
    dey
    dey
    ldx #<$02AA
    lda #$55
    jsr POKE
    iny
    iny
    iny
    ldx #<$0555
    rts

; EAPIEraseSector.  In: A = bank, Y = $80 for the low chip, $A0 or $E0 for the high.  Out: carry set on failure.
@erase:
    php
    sei
    jsr BEGIN
    lda value
    sta BANK_REGISTER
    jsr UNLOCK
    lda #PREPARE_ERASE
    jsr POKE
    jsr UNLOCK
    lda #ERASED
    sta expected
    lda #ERASE_SECTOR
    bne @start_work     ; always

; EAPIWriteFlash.  In: A = byte, X and Y = address in the chosen bank.  Out: carry set on failure.
@write:
    php
    sei
    jsr BEGIN
    lda bank
    sta BANK_REGISTER
    jsr UNLOCK
    lda #PROGRAM
    jsr POKE
    lda POLLED+1
    ora chip
    tay
    ldx POLLED
    lda value
    sta expected
@start_work:
    jsr POKE
@wait:                  ; two reads of a chip at work always differ
    jsr POLL
    sta status
    jsr POLL
    cmp status
    beq @has_ended
    lda status
    and #TIMED_OUT
    beq @wait
    lda #RESET
    jsr POKE
    bne @failed         ; always
@has_ended:
    cmp expected
    bne @failed
    plp
    clc
    bcc @leave
@failed:
    plp
    sec
@leave:
    lda bank
    sta BANK_REGISTER
    ldx saved_x
    ldy saved_y
    lda value
    rts

; EAPISetBank.  In: A = bank.
@set_bank:
    sta bank
    sta BANK_REGISTER
    rts

; EAPIGetBank.  Out: A = bank.
@get_bank:
    lda bank
    rts

; EAPISetSlot and EAPIGetSlot.  There is only one slot.
@set_slot:
    sta slot
    rts
@get_slot:
    lda slot
    rts

; EAPISetPtr.  In: A = the way from bank to bank, X and Y = address.
@set_pointer:
    sta way
    stx NEXT
    php
    tya
    and #$BF
    sta NEXT+1
    lda way
    plp
    rts

; EAPISetLen.  In: X, Y and A = the bytes until the end, from the lowest.
@set_length:
    stx length
    sty length+1
    sta length+2
    rts

; EAPIReadFlashInc.  Out: A = the byte at the pointer, which moves on; carry set if the length was used up.
@read_next:
    lda bank
    sta BANK_REGISTER
    jsr FETCH
    pha
    jsr ADVANCE
    sec
    lda length
    bne @count_low
    lda length+1
    bne @count_middle
    lda length+2
    beq @has_read
    dec length+2
@count_middle:
    dec length+1
@count_low:
    dec length
    clc
@has_read:
    pla
    rts

; EAPIWriteFlashInc.  In: A = the byte for the pointer, which moves on.  Out: carry set on failure.
@write_next:
    sta value
    txa
    pha
    tya
    pha
    ldx NEXT
    ldy NEXT+1
    lda value
    jsr WRITE
    bcs @has_written
    jsr ADVANCE
    clc
@has_written:
    pla
    tay
    pla
    tax
    lda value
    rts

; Moves the pointer on.  Destroys A.
@advance:
    inc NEXT
    bne @has_advanced
    inc NEXT+1
    lda NEXT+1
    and #$1F
    bne @has_advanced
    lda way
    cmp #HIGH_CHIP_ONLY
    bne @from_low_chip
    lda #$A0
    bne @next_bank      ; always
@from_low_chip:
    cmp #LOW_CHIP_ONLY
    beq @to_low_chip
    lda NEXT+1
    cmp #$A0
    beq @has_advanced
@to_low_chip:
    lda #$80
@next_bank:
    sta NEXT+1
    inc bank
@has_advanced:
    rts
.endproc
