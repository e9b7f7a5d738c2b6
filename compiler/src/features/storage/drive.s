; Talking to the game's drive by the KERNAL's routines for the serial bus. All of these destroy A, X and Y.

SERIAL_STATUS       = $90
SERIAL_IS_LAST      = $40       ; a bit of the status; bit 7 says that nobody answers

; Each is added to a channel.
SERIAL_DATA         = $60
SERIAL_CLOSE        = $e0
SERIAL_OPEN         = $f0
COMMAND_CHANNEL     = 15

.segment "BSS"
drive_code:     .res 1

.segment "RODATA"

; The two digits of a drive's status. Any other means that the disk is damaged.
DRIVE_CODES = 10
drive_codes:
    .byte $00, $60, $62, $72, $67, $26, $63, $73, $74, $21
drive_faults:
    .byte STORAGE_FAULT_NONE
    .byte STORAGE_FAULT_EMPTY       ; the file was never closed
    .byte STORAGE_FAULT_EMPTY       ; there is no such file
    .byte STORAGE_FAULT_FULL
    .byte STORAGE_FAULT_FULL        ; a 1541 with no free block looks beyond its last track
    .byte STORAGE_FAULT_PROTECTED
    .byte STORAGE_FAULT_PROTECTED   ; the file is still there, so it is locked
    .byte STORAGE_FAULT_PROTECTED   ; the disk is marked as another DOS's
    .byte STORAGE_FAULT_NO_DRIVE    ; no disk
    .byte STORAGE_FAULT_NO_DRIVE    ; the same, once the drive has tried to read

.segment "CODE"

; Clears the status.  Out: A = the drive.
.proc drive_address ; cold
    lda #0
    sta SERIAL_STATUS
    jsr drive_number
    txa
    rts
.endproc

; In: A = a channel, with what is to be done to it.
.proc drive_listen ; cold
    pha
    jsr drive_address
    jsr kernal_listen
    pla
    jmp kernal_second
.endproc

; In: A = a channel.
.proc drive_talk ; cold
    pha
    jsr drive_address
    jsr kernal_talk
    pla
    bit SERIAL_STATUS
    bmi @done               ; TKSA would wait for ever
    ora #SERIAL_DATA
    jmp kernal_tksa
@done:
    rts
.endproc

; In: A = a channel.
.proc drive_close ; cold
    ora #SERIAL_CLOSE
    jsr drive_listen
    jmp kernal_unlsn
.endproc

; In: A = the first letter of a command.
.proc drive_command ; cold
    pha
    lda #SERIAL_DATA + COMMAND_CHANNEL
    jsr drive_listen
    pla
    jmp kernal_ciout
.endproc

; Ends a name or a command.  Out: as drive_report.
.proc drive_finish ; cold
    jsr kernal_unlsn
    jmp drive_report
.endproc

; Waits for the drive, and reads its status.  Out: A = the fault that it tells of, and Z set if there is none.
.proc drive_report ; cold
    lda #SERIAL_DATA + COMMAND_CHANNEL
    jsr drive_listen        ; any other device would answer a TALK, and then leave the KERNAL waiting
    jsr kernal_unlsn
    lda SERIAL_STATUS
    bpl @is_there
    lda #STORAGE_FAULT_NO_DRIVE
    rts
@is_there:
    lda #COMMAND_CHANNEL
    jsr drive_talk
    jsr kernal_acptr
    asl
    asl
    asl
    asl
    sta drive_code
    jsr kernal_acptr
    and #$0f
    ora drive_code
    sta drive_code
@rest:
    jsr kernal_acptr
    lda SERIAL_STATUS
    beq @rest
    jsr kernal_untlk
    lda drive_code
    ldx #DRIVE_CODES-1
@search:
    cmp drive_codes,x
    beq @found
    dex
    bpl @search
    lda #STORAGE_FAULT_DAMAGED
    rts
@found:
    lda drive_faults,x
    rts
.endproc
